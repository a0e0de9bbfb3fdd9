package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitCase struct {
	Class   string      `xml:"classname,attr"`
	Name    string      `xml:"name,attr"`
	File    string      `xml:"file,attr,omitempty"`
	Line    int         `xml:"line,attr,omitempty"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitFault struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes one test case for each entry. A pass is one case that
// passes, since servers take a report without tests for a broken one.
func writeJUnit(out *bytes.Buffer, r *Report, _ Style) error {
	class := "qualitygate." + r.Gate
	suite := junitSuite{junitCounts: junitCounts{Name: class}}
	seen := map[string]int{}
	for _, e := range r.entries() {
		c := junitCase{Class: class + "." + e.Rule}
		c.Name, _, _ = strings.Cut(e.headline(), "\n")
		if seen[c.Name]++; seen[c.Name] > 1 { // servers show only one case of a name
			c.Name += fmt.Sprintf(" #%d", seen[c.Name])
		}
		if !e.placeless {
			c.File, c.Line = e.File, e.Line
		}
		fault := &junitFault{e.Rule, e.Message, strings.Join(append([]string{e.headline()}, e.details()...), "\n")}
		switch {
		case e.Rule == errorRule:
			c.Error = fault
			suite.Errors++
		case e.Advisory: // JUnit has no warnings, so it is a case that passes
			c.Output = "warning: " + fault.Text
		default:
			c.Failure = fault
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	if suite.Cases == nil {
		suite.Cases = []junitCase{{Class: class, Name: r.Gate + " gate"}}
	}
	suite.Tests = len(suite.Cases)
	var summary strings.Builder
	r.WriteSummary(&summary)
	suite.Output = summary.String()
	return encodeXML(out, junitSuites{junitCounts: suite.junitCounts, Suite: suite})
}

type checkstyle struct {
	Version string            `xml:"version,attr"`
	Files   []*checkstyleFile `xml:"file"`
}

type checkstyleFile struct {
	Name   string            `xml:"name,attr"`
	Errors []checkstyleError `xml:"error"`
}

type checkstyleError struct {
	Line     int    `xml:"line,attr"`
	Column   int    `xml:"column,attr,omitempty"`
	Severity string `xml:"severity,attr"`
	Message  string `xml:"message,attr"`
	Source   string `xml:"source,attr"`
}

func writeCheckstyle(out *bytes.Buffer, r *Report, _ Style) error {
	doc := checkstyle{Version: "5.0"}
	byName := map[string]*checkstyleFile{}
	for _, e := range r.entries() {
		if byName[e.File] == nil {
			byName[e.File] = &checkstyleFile{Name: e.File}
			doc.Files = append(doc.Files, byName[e.File])
		}
		file := byName[e.File]
		file.Errors = append(file.Errors, checkstyleError{e.Line, e.Column, Level(e.Finding, "error", "warning", "info"), e.Message, "qualitygate." + e.Rule})
	}
	return encodeXML(out, doc)
}

func encodeXML(out *bytes.Buffer, doc any) error {
	data, err := xml.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s%s\n", xml.Header, bytes.ReplaceAll(data, []byte(logCommand), []byte("##&#91;")))
	return nil
}
