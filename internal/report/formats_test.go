package report_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
)

// The tests must not add to the summary of the job that runs them.
func TestMain(m *testing.M) {
	os.Unsetenv("GITHUB_STEP_SUMMARY")
	m.Run()
}

var forPlatforms = []string{"json", "sarif", "github", "gitlab", "junit", "checkstyle", "markdown", "html"}

func render(t *testing.T, r *report.Report, format string) string {
	t.Helper()
	r.Finish()
	var out bytes.Buffer
	if err := r.Write([]report.Output{{Format: format}}, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// project gives an empty report on a directory with these files.
func project(t *testing.T, files map[string]string) *report.Report {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return &report.Report{Gate: "static", Root: root, Dir: root}
}

func at(r *report.Report, file string, line int) finding.Place {
	return finding.Place{File: filepath.Join(r.Root, file), Line: line}
}

func many(t *testing.T, n int) *report.Report {
	r := project(t, nil)
	for i := range n {
		r.Findings = append(r.Findings, finding.Finding{Rule: "orphan", Place: at(r, "a.go", i+1), Message: "exported function Unused is never used"})
	}
	return r
}

func TestEveryReasonNotToPassShowsInEveryFormat(t *testing.T) {
	const reason = "the reason"
	for name, fill := range map[string]func(*report.Report){
		"problem":           func(r *report.Report) { r.AddError(errors.New(reason)) },
		"problem in a file": func(r *report.Report) { r.AddError(finding.Problemf(at(r, "a.go", 0).File, 3, reason)) },
		"problem elsewhere": func(r *report.Report) { r.AddError(finding.Problemf(at(r, "../b.go", 0).File, 3, reason)) },
		"failure":           func(r *report.Report) { r.Failures = []string{reason} },
		"finding, no file": func(r *report.Report) {
			r.Findings = []finding.Finding{{Rule: "alerts", Message: reason, Related: []finding.Related{{Message: "a remark"}}}}
		},
		"finding, no line": func(r *report.Report) {
			r.Findings = []finding.Finding{{Rule: "pack", Place: at(r, "a.go", 0), Message: reason}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := project(t, nil)
			fill(r)
			for _, format := range forPlatforms {
				if out := render(t, r, format); !strings.Contains(out, reason) || strings.Contains(out, "PASS") {
					t.Errorf("%s hides it:\n%s", format, out)
				}
			}
			// These platforms reject what has no line in a file of the repository.
			place := gjson.Get(render(t, r, "sarif"), `runs.0.results.0.locations.0.physicalLocation.[artifactLocation.uri,region.startLine]`).Raw
			if !regexp.MustCompile(`^\["(go.mod|a.go)",[13]\]$`).MatchString(place) {
				t.Errorf("sarif places it at %s", place)
			}
			if other := gjson.Get(render(t, r, "gitlab"), `0.location.[path,lines.begin]`).Raw; other != place {
				t.Errorf("gitlab places it at %s, and sarif at %s", other, place)
			}
		})
	}
}

func TestAWorkspaceStandsInByItsOwnFile(t *testing.T) {
	r := project(t, map[string]string{"go.work": "go 1.26\n"})
	r.Failures = []string{"tests failed"}
	if path := gjson.Get(render(t, r, "gitlab"), "0.location.path").Str; path != "go.work" {
		t.Errorf("the failure is at %q", path)
	}
}

func TestFingerprintsSurviveEditsAndTellRepeatsApart(t *testing.T) {
	fingerprints := func(file string, line, score int) []string {
		r := project(t, nil)
		for i, f := range []finding.Finding{
			{Rule: "complexity", Symbol: "F", Metric: "cognitive", Score: score, Limit: 16, Message: fmt.Sprint("F has ", score)},
			{Rule: "complexity", Symbol: "F", Metric: "cyclomatic", Score: score, Limit: 16, Message: fmt.Sprint("F has ", score)},
			{Rule: "dupdetect", Symbol: "F", Score: score, Limit: 10, Message: "F shares tokens with G in " + file},
			{Rule: "SA4006", Symbol: "F", Message: "this value of err is never used"},
			{Rule: "SA4006", Symbol: "F", Message: "this value of err is never used"},
			{Rule: "SA4006", Symbol: "G", Message: "this value of err is never used"},
			{Rule: "doccover", Metric: "package", Message: "package a has no package comment"},
			{Rule: "dircap", Score: score, Limit: 10, Message: fmt.Sprint("a has ", score)},
		} {
			f.Package, f.Place = "example.com/a", at(r, file, line+i)
			r.Findings = append(r.Findings, f)
		}
		gitlab := gjson.Get(render(t, r, "gitlab"), "#.fingerprint").Raw
		if sarif := gjson.Get(render(t, r, "sarif"), "runs.0.results.#.partialFingerprints.qualitygate/v1").Raw; sarif != gitlab {
			t.Errorf("sarif has %s, and gitlab %s", sarif, gitlab)
		}
		return strings.Split(strings.Trim(gitlab, "[]"), ",")
	}
	before, after := fingerprints("a.go", 10, 17), fingerprints("moved.go", 200, 123)
	if !slices.Equal(before, after) {
		t.Errorf("fingerprints went from %v to %v", before, after)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(before))); len(distinct) != 8 {
		t.Errorf("8 findings have the fingerprints %v", before)
	}
}

func TestAFindingAboutAFileKeepsItsFingerprintWhenAnotherIsMended(t *testing.T) {
	last := func(files ...string) string {
		r := project(t, nil)
		for _, file := range files {
			r.Findings = append(r.Findings, finding.Finding{Rule: "doccover", Metric: "file", Package: "example.com/a", Place: at(r, file, 1), Message: "no comment"})
		}
		return gjson.Get(render(t, r, "gitlab"), "@reverse.0.fingerprint").Str
	}
	if before, after := last("a.go", "b.go"), last("b.go"); before != after || before == last("a.go") {
		t.Errorf("the fingerprint went from %s to %s", before, after)
	}
}

func TestNamesakesInTwoPackagesHaveFingerprintsOfTheirOwn(t *testing.T) {
	in := func(pkg string) string {
		r := project(t, nil)
		r.Findings = []finding.Finding{{Rule: "orphan", Package: "example.com/" + pkg, Symbol: "New", Place: at(r, pkg+"/new.go", 1)}}
		return gjson.Get(render(t, r, "gitlab"), "0.fingerprint").Str
	}
	if in("a") == in("b") {
		t.Errorf("both are %s", in("a"))
	}
}

func TestASARIFResultLeadsToItsOwnRule(t *testing.T) {
	r := project(t, nil)
	for i, rule := range []string{"orphan", "dircap", "orphan"} {
		r.Findings = append(r.Findings, finding.Finding{Rule: rule, Place: at(r, "a.go", i+1)})
	}
	got := gjson.Get(render(t, r, "sarif"), "runs.0.[tool.driver.rules.#.id,results.#.ruleIndex]").Raw
	if want := `[["orphan","dircap"],[0,1,0]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEachFileGetsOneFormat(t *testing.T) {
	outputs, err := report.ParseOutputs([]string{"json", "json", "lcov=a"}, []string{"lcov"})
	if want := []report.Output{{Format: "json"}, {Format: "lcov", File: "a"}}; err != nil || !slices.Equal(outputs, want) {
		t.Errorf("the outputs are %v (%v)", outputs, err)
	}
	if _, err := report.ParseOutputs([]string{"json=a", "sarif=./a"}, nil); err == nil {
		t.Error("one report may overwrite another")
	}
	// The gate stopped before it could offer the format.
	var out bytes.Buffer
	if err := project(t, nil).Write([]report.Output{{Format: "lcov"}}, &out); err != nil || out.Len() > 0 {
		t.Errorf("the output is %q (%v)", &out, err)
	}
}

func TestAColumnStaysInBytesWithoutItsSource(t *testing.T) {
	r := project(t, map[string]string{"a.go": strings.Repeat("é", 5000), "huge.txt": "ééé"})
	if err := os.Truncate(at(r, "huge.txt", 0).File, 33<<20); err != nil {
		t.Fatal(err)
	}
	for _, p := range []finding.Place{{File: "a.go", Line: 1, Column: 9001}, {File: "a.go", Line: 7, Column: 5}, {File: "huge.txt", Line: 1, Column: 5}, {File: ".", Line: 1, Column: 5}, {File: "a.go", Column: 5}} {
		p.File = at(r, p.File, 0).File
		r.Findings = []finding.Finding{{Rule: "sanitize", Related: []finding.Related{{Place: p}}}}
		if got := gjson.Get(render(t, r, "sarif"), "runs.0.results.0.relatedLocations.0.physicalLocation.region.startColumn").Int(); int(got) != p.Column {
			t.Errorf("%v has the column %d", p, got)
		}
	}
}

func TestJUnitCasesHaveDistinctNames(t *testing.T) {
	r := project(t, nil)
	r.Failures = []string{"tests failed\nin a", "tests failed\nin b"}
	if _, values := readXML(t, render(t, r, "junit")); !slices.Contains(values, "tests failed") || !slices.Contains(values, "tests failed #2") {
		t.Errorf("the attributes are %q", values)
	}
}

func TestColumnsCountAsEditorsDo(t *testing.T) {
	r := project(t, map[string]string{"a.go": "\uFEFFvar é, 𝑥, y int\r\n"})
	r.Findings = []finding.Finding{{Rule: "U1000", Place: at(r, "a.go", 1)}}
	r.Findings[0].Column = len("\uFEFFvar é, 𝑥, ") + 1
	if got := gjson.Get(render(t, r, "sarif"), "runs.0.results.0.locations.0.physicalLocation.region.startColumn").Int(); got != 12 {
		t.Errorf("y is at column %d, want 12", got)
	}
}

func TestGitHubIsToldHowManyAnnotationsAreLeftOut(t *testing.T) {
	for n, notice := range map[int]string{10: "", 11: "1 annotation left out", 25: "15 annotations left out"} {
		out := render(t, many(t, n), "github")
		if strings.Count(out, "::error ") != 10 || strings.Count(out, "never used") != n ||
			!strings.Contains(out, notice) || strings.Contains(out, "::notice") != (notice != "") {
			t.Errorf("%d findings give:\n%s", n, out)
		}
	}
}

func TestTheJobSummaryFitsBesideWhatIsThere(t *testing.T) {
	const n = 3000
	path := filepath.Join(t.TempDir(), "summary.md")
	earlier := strings.Repeat("x", 1<<20-50_000)
	if err := os.WriteFile(path, []byte(earlier), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_STEP_SUMMARY", path)
	render(t, many(t, n), "github")
	data, err := os.ReadFile(path)
	added, kept := strings.CutPrefix(string(data), earlier)
	shown := strings.Count(added, "never used")
	if err != nil || !kept || len(data) > 1<<20 || shown < 500 || !strings.Contains(added, fmt.Sprintf("**%d items left out", n-shown)) {
		t.Errorf("the summary has %d bytes and %d findings (%v), and ends in %q", len(data), shown, err, data[len(data)-100:])
	}
}

func TestSARIFSaysWhatCodeScanningWouldNotTake(t *testing.T) {
	r := many(t, 25_002)
	r.Findings[0].Related = slices.Repeat([]finding.Related{{Place: at(r, "b.go", 1), Message: "copy"}}, 1003)
	run := gjson.Get(render(t, r, "sarif"), "runs.0")
	if n := run.Get("results.#").Int(); n != 25_000 {
		t.Errorf("%d results", n)
	}
	if note := run.Get("invocations.0.toolExecutionNotifications.0.message.text").Str; !strings.Contains(note, "leaves out 2 findings") || !slices.Contains(r.Warnings, note) {
		t.Errorf("the note is %q, and the warnings %q", note, r.Warnings)
	}
	if first := run.Get("results.0"); first.Get("relatedLocations.#").Int() != 1000 || !strings.HasSuffix(first.Get("message.text").Str, "3 related places left out") {
		t.Errorf("the first result has %d related places", first.Get("relatedLocations.#").Int())
	}
}

func TestHTMLSaysWhatSourceItLeavesOut(t *testing.T) {
	r := project(t, map[string]string{"a.go": strings.Repeat("é", 300) + "\n" + strings.Repeat("step()\n", 200)})
	whole := finding.Place{File: at(r, "a.go", 0).File, Line: 1, EndLine: 150}
	r.Findings = []finding.Finding{
		{Rule: "dupdetect", Place: whole, Symbol: "F", Related: slices.Repeat([]finding.Related{{Place: whole, Symbol: "G", Message: "copy in G"}}, 5)},
		{Rule: "complexity", Place: whole, Related: []finding.Related{{Place: at(r, "a.go", 100), Message: "+1 if"}}},
	}
	r.Findings[0].Related = slices.Insert(r.Findings[0].Related, 0, finding.Related{Place: whole, Message: "differs here"})
	out := render(t, r, "html")
	for text, want := range map[string]int{
		"<thead>": 3, "<li>a.go:1: differs here": 1, "<li>a.go:1: copy in G": 2, ">130 lines": 3, "(200 more bytes)": 7, ">95 lines": 1, ">46 lines": 1,
	} {
		if got := strings.Count(out, text); got != want {
			t.Errorf("%q appears %d times, want %d", text, got, want)
		}
	}
}

func TestHTMLQuotesNoSourceForOtherGates(t *testing.T) {
	r := project(t, map[string]string{"a.go": "const password = `hunter2`\n"})
	r.Gate, r.Findings = "release", []finding.Finding{{Rule: "sanitize", Place: at(r, "a.go", 1), Message: "a password"}}
	if out := render(t, r, "html"); strings.Contains(out, "hunter2") || !strings.Contains(out, "a.go:1") {
		t.Errorf("the page is:\n%s", out)
	}
}

func TestHTMLSetsQuotedCodeInARemedy(t *testing.T) {
	r := project(t, nil)
	r.Findings = []finding.Finding{{Rule: "orphan", Remedy: "move `a < b` or ` away"}}
	if out := render(t, r, "html"); !strings.Contains(out, "<p>move <code>a &lt; b</code> or ` away</p>") {
		t.Errorf("the page is:\n%s", out)
	}
}

func TestGitHubGetsNoMoreWarningsThanItShows(t *testing.T) {
	r := many(t, 0)
	for i := range 12 {
		r.Warnings = append(r.Warnings, fmt.Sprint("caution ", i))
	}
	if out := render(t, r, "github"); strings.Count(out, "::warning ") != 10 || !strings.Contains(out, "2 annotations left out") {
		t.Errorf("got:\n%s", out)
	}
}

func TestSARIFHasFixesAndEndsInUTF16(t *testing.T) {
	r := project(t, map[string]string{"a.go": "\uFEFFpackage a\r\nvar s = \"😀\" + x"})
	file := at(r, "a.go", 0).File
	r.Mask = strings.NewReplacer("hunter2", "***").Replace
	r.Findings = []finding.Finding{{
		Rule: "S1000", Place: finding.Place{File: file, Line: 2, Column: 9}, End: finding.Place{File: file, Line: 2, Column: 15},
		Fixes: []finding.Fix{
			{Message: "with a secret", Edits: []finding.Edit{{File: file, Text: "hunter2"}}},
			{Message: "drop {x}", Edits: []finding.Edit{{File: file, Start: 11, End: 14, Text: "b\r\n"}, {File: file, Start: 28, End: 32}}},
		},
	}}

	got := gjson.Get(render(t, r, "sarif"), `runs.0.results.0.[locations.0.physicalLocation.region,fixes]|@ugly`).Raw
	want := `[{"startLine":2,"startColumn":9,"endLine":2,"endColumn":13},[{"description":{"text":"drop {{x}}"},"artifactChanges":[` +
		`{"artifactLocation":{"uri":"a.go","uriBaseId":"%SRCROOT%"},"replacements":[` +
		`{"deletedRegion":{"startLine":1,"startColumn":9,"endLine":2,"endColumn":1},"insertedContent":{"text":"b\r\n"}},` +
		`{"deletedRegion":{"startLine":2,"startColumn":13,"endLine":2,"endColumn":17},"insertedContent":{"text":""}}]}]}]]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
