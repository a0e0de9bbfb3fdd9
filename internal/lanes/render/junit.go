package render

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/report"
)

type tally struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Seconds  float64 `xml:"time,attr"`
}

type suite struct {
	tally
	Cases []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Seconds float64  `xml:"time,attr"`
	Failure *outcome `xml:"failure"`
	Error   *outcome `xml:"error"`
	Skipped *outcome `xml:"skipped"`
}

type outcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (t *tally) count(c testCase) {
	t.Tests++
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}

// junit writes a suite for each lane, and one for what is wrong with the run as a
// whole. It has a failure or an error exactly if the run does not pass.
func junit(out *bytes.Buffer, run *record.Run, r *report.Report) error {
	doc := struct {
		XMLName xml.Name `xml:"testsuites"`
		tally
		Suites []suite `xml:"testsuite"`
	}{tally: tally{Name: "qualitygate run", Seconds: run.Seconds}}
	add := func(name string, seconds float64, cases []testCase) {
		s := suite{tally{Name: name, Seconds: seconds}, cases}
		for i := range cases {
			cases[i].Class = name
			s.count(cases[i])
			doc.count(cases[i])
		}
		doc.Suites = append(doc.Suites, s)
	}

	for _, lane := range run.Lanes {
		var cases []testCase
		for _, s := range slices.Concat(lane.Steps, lane.Cleanup) {
			cases = append(cases, testCases(run, s, "", lane.Advisory)...)
		}
		add(lane.Title(), lane.Seconds, cases)
	}

	var whole []testCase
	for _, p := range r.RelativeProblems(r.Root) {
		whole = append(whole, testCase{Name: "could run", Error: &outcome{Message: p.Error()}})
	}
	if doc.Failures == 0 && len(r.Failures) > 0 {
		whole = append(whole, testCase{Name: "passed", Failure: &outcome{Message: strings.Join(r.Failures, "; ")}})
	}
	if whole != nil {
		add("qualitygate run", 0, whole)
	}

	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	out.WriteString(xml.Header)
	defer out.WriteString("\n")
	return encoder.Encode(doc)
}

// testCases gives a step and its cases. JUnit has no advisory failure, and any
// failure fails a CI job, so that is a skip.
func testCases(run *record.Run, s *record.Step, prefix string, advisory bool) []testCase {
	c := testCase{Name: prefix + label(s), Seconds: s.Seconds}
	why := &outcome{cmp.Or(strings.Join(s.Reasons, "; "), strings.Replace(string(s.State), "pending", "not run", 1)), colours.ReplaceAllString(s.Output, "")}
	if s.Omitted > 0 {
		why.Text = omission(run, s) + "\n" + why.Text
	}

	advisory = advisory || s.Advisory
	switch {
	case s.State == record.Passed:
	case s.State != record.Failed:
		c.Skipped = why
	case advisory:
		c.Skipped, why.Message = why, "advisory: "+why.Message
	default:
		c.Failure = why
	}

	cases := []testCase{c}
	for _, inner := range s.Cases {
		cases = append(cases, testCases(run, inner, c.Name+" / ", advisory)...)
	}
	return cases
}
