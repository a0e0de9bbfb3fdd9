package report_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
)

const hostile = "</script><img src=x onerror=alert(1)> ]]> &amp; \"' ##[error]x %0A {0} [a](http://a.example) @all #12 :tada: www.a.example " +
	"*b* _c_ ~~d~~ $e$ | `f`` \\ \x1b[31m \x00\n::error::planted\r\n```\n# heading\n<h1>"

// quoting gives a report that has the text wherever a user's can be.
func quoting(t *testing.T, text string) *report.Report {
	r := project(t, map[string]string{"a.go": "package a\n\n// " + text + "\nvar s = `" + text + "`\n"})
	odd := at(r, "::error::a,b#c?d %41\n<i>`.go", 1)
	related := []finding.Related{{Place: odd, Symbol: text, Message: text}}
	r.Findings = []finding.Finding{
		{Rule: "orphan", Place: odd, Symbol: text, Message: text, Remedy: text, Related: related},
		{Rule: "orphan", Message: "1. " + text, Remedy: "- " + text},
		{Rule: "complexity", Place: at(r, "a.go", 3), Message: text, Remedy: "::error::planted", Related: []finding.Related{{Place: at(r, "a.go", 3), Message: text}}},
		{Rule: "dupdetect", Place: finding.Place{File: at(r, "a.go", 0).File, Line: 1, EndLine: 12}, Symbol: text, Message: text, Related: related},
	}
	r.Findings = slices.Repeat(r.Findings, 3) // past the annotations, into the log
	r.AddError(errors.New(text))
	r.Failures, r.Warnings, r.Notes, r.Verdict = []string{text}, []string{text}, []string{"::error::planted", text}, "2) 100% <b>"
	return r
}

func FuzzSourceTextStaysText(f *testing.F) {
	f.Add(hostile)
	f.Fuzz(func(t *testing.T, text string) {
		r := quoting(t, "x"+text) // an empty remedy would have no item in a list
		commandsNoRunner(t, r)
		makesNoMarkup(t, r)
		makesNoElement(t, r)
	})
}

// A runner obeys a line that begins with "::" after any space, and "##[" anywhere in another.
func commandsNoRunner(t *testing.T, r *report.Report) {
	var summary strings.Builder
	r.WriteSummary(&summary)
	logs := map[string]string{"summary": summary.String()}
	for _, format := range report.Names(nil) {
		logs[format] = render(t, r, format)
	}
	ours := regexp.MustCompile(`^::(error|warning|notice) title=qualitygate( \w+)?(,file=[^,:]+,line=\d+,col=\d+)?::`)
	for name, log := range logs {
		for _, line := range regexp.MustCompile("[\r\n]").Split(log, -1) {
			commands := strings.HasPrefix(strings.TrimSpace(line), "::") && (name != "github" || !ours.MatchString(line))
			if commands || strings.Contains(line, "##[") || strings.ContainsAny(line, "\x1b\x00") {
				t.Errorf("%s has the line %q", name, line)
			}
		}
	}
}

func TestSourceTextSurvivesInData(t *testing.T) {
	r := quoting(t, hostile)
	for format, path := range map[string]string{"json": "findings.#(symbol!=).message", "gitlab": `#(check_name=="failure").description`} {
		if got := gjson.Get(render(t, r, format), path).Str; got != hostile {
			t.Errorf("%s has %q", format, got)
		}
	}
	sarif := render(t, r, "sarif")
	result := gjson.Get(sarif, `runs.0.results.#(locations.0.physicalLocation.artifactLocation.uri%"*error*")`)
	uri, err := url.Parse(result.Get("locations.0.physicalLocation.artifactLocation.uri").Str)
	if want := "::error::a,b#c?d %41\n<i>`.go"; err != nil || uri.Path != want {
		t.Errorf("sarif has the URI %q (%v), want one for %q", uri, err, want)
	}
	if text := result.Get("message.text").Str; !strings.Contains(text, `{{0}} \[a\](http`) || strings.Contains(text, "[a](") {
		t.Errorf("sarif has a placeholder or a link in %q", text)
	}
	// XML has no way to spell most control characters.
	want := strings.NewReplacer("\x1b", "\uFFFD", "\x00", "\uFFFD").Replace(hostile)
	for _, format := range []string{"junit", "checkstyle"} {
		if _, values := readXML(t, render(t, r, format)); !slices.Contains(values, want) {
			t.Errorf("%s has the values %q", format, values)
		}
	}
}

// readXML gives a document's distinct element names, and its attributes' values.
func readXML(t *testing.T, text string) (names, values []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			slices.Sort(names)
			return slices.Compact(names), values
		} else if err != nil {
			t.Fatal(err)
		}
		if start, ok := token.(xml.StartElement); ok {
			names = append(names, start.Name.Local)
			for _, attr := range start.Attr {
				values = append(values, attr.Value)
			}
		}
	}
}

func makesNoElement(t *testing.T, r *report.Report) {
	for _, format := range []string{"json", "sarif", "gitlab"} {
		if out := render(t, r, format); !json.Valid([]byte(out)) {
			t.Errorf("%s is not JSON:\n%s", format, out)
		}
	}
	for format, elements := range map[string]string{"junit": "error failure system-out testcase testsuite testsuites", "checkstyle": "checkstyle error file"} {
		if names, _ := readXML(t, render(t, r, format)); strings.Join(names, " ") != elements {
			t.Errorf("%s has the elements %q", format, names)
		}
	}
	// The source and its quotations may be marked as code, and have more or fewer lines.
	tags := func(r *report.Report) []string {
		all := regexp.MustCompile(`<[a-zA-Z][^\s>]*`).FindAllString(render(t, r, "html"), -1)
		return slices.DeleteFunc(all, func(tag string) bool { return slices.Contains(strings.Fields("<b <i <q <u <code <tr <th <td"), tag) })
	}
	if diff := cmp.Diff(tags(quoting(t, "plain")), tags(r)); diff != "" {
		t.Errorf("html has other elements than with plain text:\n%s", diff)
	}
}

func makesNoMarkup(t *testing.T, r *report.Report) {
	var html bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(render(t, r, "markdown")), &html); err != nil {
		t.Fatal(err)
	}
	outside := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(html.String(), "")
	outside = regexp.MustCompile(`</?(h2|h3|p|pre|ul|li)>`).ReplaceAllString(outside, "")
	// GitHub also looks for mentions, references, emoji and formulas outside of code.
	if regexp.MustCompile("[<@#$`*_~]|:\\w+:").MatchString(outside) {
		t.Errorf("markup outside of code:\n%s", outside)
	}
	if n := strings.Count(html.String(), "<li>"); n != 3*(3+2+2+2) {
		t.Errorf("%d list items, want one for each finding, copy and remedy:\n%s", n, &html)
	}
}
