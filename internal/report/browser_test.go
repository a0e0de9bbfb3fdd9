package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
)

// A reader has a report open in a browser.
type reader struct {
	*testenv.Browser
	t    *testing.T
	path string
}

func newReader(t *testing.T, r *report.Report) reader {
	path := filepath.Join(t.TempDir(), "report.html")
	testenv.Must(t, os.WriteFile(path, []byte(render(t, r, "html")), 0o666))
	return reader{testenv.NewBrowser(t), t, path}
}

func (r reader) sees(script, want string) {
	r.t.Helper()
	if got := r.Eval(script); got != want {
		r.t.Errorf("%s\n got: %s\nwant: %s", script, got, want)
	}
}

func (r reader) chooses(name, value string) {
	r.Eval(fmt.Sprintf(`const e = all("[name=%s]")[0]; e.value = %q; e.dispatchEvent(new Event("input"))`, name, value))
}

const messages = `texts("summary span")`

func sample(t *testing.T) *report.Report {
	r := project(t, map[string]string{
		"a.go": "package a\r\nfunc F() {\r\n\tfor {\r\n\t\tif x" + strings.Repeat(" && long", 30) + " {\r\n\t\t}\r\n\t}\r\n" + strings.Repeat("\tstep()\r\n", 9) + "}\r\n",
		"b.go": "package a\nfunc G(a, b int) {\n\tone(a)\n\ttwo(b)\n\treturn\n}\nfunc H(a, b int) {\n\ttwo(b)\n\tone(a)\n\tb++\n\treturn\n}\n",
	})
	f, g, h := at(r, "a.go", 2), at(r, "b.go", 2), at(r, "b.go", 7)
	f.EndLine, g.EndLine, h.EndLine = 16, 6, 12
	r.Findings = []finding.Finding{
		{Rule: "complexity", Place: f, Score: 17, Limit: 16, Message: "F is complex", Related: []finding.Related{
			{Place: at(r, "a.go", 3), Message: "+1 for"}, {Place: at(r, "a.go", 4), Message: "+2 if"},
		}},
		{Rule: "dupdetect", Place: g, Score: 150, Limit: 100, Symbol: "G", Message: "G is a copy", Related: []finding.Related{{Place: h, Symbol: "H"}}},
		{Rule: "doccover", Place: h, Message: "H has no comment"},
		{Rule: "doccover", Place: at(r, "sub/c & é+.go", 1), Message: "I has no comment"},
		{Rule: "complexity", Place: at(r, "sub/sub/d.go", 1), Score: 40, Limit: 16, Message: "J is complex"},
	}
	return r
}

func TestEveryViewOfTheReportHasAnAddress(t *testing.T) {
	r := newReader(t, sample(t))
	r.Open(r.path, "", 1280)
	r.sees(`texts("#verdict, #shown") + performance.getEntriesByType("resource").length`, "FAIL | 5 of 5 shown0")
	r.sees(`const [a, b] = all("#map button").map((e) => e.offsetWidth * e.offsetHeight); Math.round(a / b)`, "3")

	// Counts, order and the map follow the filters.
	r.chooses("sort", "score")
	r.sees(messages, "J is complex | G is a copy | F is complex | H has no comment | I has no comment")
	r.chooses("package", "sub")
	r.sees(messages+` + " / " + texts("#map button, #rules button")`, "I has no comment / sub1 | doccover1")
	r.Reload()
	r.sees(messages+` + location.hash + all("[name=package]")[0].value`, "I has no comment#?sort=score&package=subsub")
	r.Back()
	r.sees(`texts("#shown") + all("[name=package]")[0].value`, "5 of 5 shown")
	r.Back()
	r.Press("/", "S", "U", "B")
	r.Eval(`all("#rules [data-rule=complexity]")[0].click()`)
	r.sees(`texts("main h2, summary span")`, "sub/sub 1 finding | J is complex")
	r.Back()
	r.Back()
	r.sees(`texts("#shown") + all("[name=q]")[0].value`, "5 of 5 shown")

	// A finding, a line, a file and a package.
	for link, want := range map[string]string{"footer a": "I has no comment", "summary a": "I has no comment", "h2 a": ""} {
		r.Open(r.path, r.Eval(`all("[data-dir=sub] `+link+`")[0].hash`), 390)
		r.sees(`texts(".target summary span")`, want)
		r.sees(`const top = document.activeElement.getBoundingClientRect().top; [top > 0 && top < innerHeight, document.activeElement.closest("section").dataset.dir].join()`, "true,sub")
	}
	r.Open(r.path, "#b.go", 1280)
	r.sees(`texts(".target summary span")`, "G is a copy | H has no comment")
}

func TestAFindingKeepsItsAddressWhenItsCodeMoves(t *testing.T) {
	r := sample(t)
	_, before, _ := strings.Cut(render(t, r, "html"), "<details id=")
	r.Findings[0].Line--
	if _, after, _ := strings.Cut(render(t, r, "html"), "<details id="); after[:16] != before[:16] {
		t.Errorf("%s has become %s", before[:16], after[:16])
	}
}

func TestCopiesAreAlignedAndFoldsOpen(t *testing.T) {
	r := newReader(t, sample(t))
	r.Open(r.path, "", 1280)
	r.sees(`all(".pair tbody tr").map((tr) => [...tr.cells].map((c) => c.tagName === "TH" ? c.textContent : [...c.querySelectorAll("u")].map((u) => u.textContent).join("+"))).join(" ")`,
		"2,G,7,H 3,one+a,8,two+b 4,two+b,9,one+a ,,10,b++ 5,,11, 6,,12,")
	r.sees(`texts("[data-rule=complexity] th").replaceAll(" | ", " ")`, "2 3 4 5 6  15 16")
	r.Eval(`all(".fold button")[0].focus()`)
	r.Press("Enter")
	r.sees(`all("[data-rule=complexity] th").filter((e) => e.checkVisibility()).length + document.activeElement.textContent`, "168 lines")
	r.Eval(`all("#collapse")[0].click()`)
	r.sees(`all("details[open]").length`, "0")
}

func TestTheReportFitsEachWidthAndWorksByKeyboard(t *testing.T) {
	large := sample(t)
	for i := range 150 {
		f := finding.Finding{Rule: "orphan", Place: at(large, fmt.Sprintf("internal/storage/remote%d/a.go", i), 1), Message: "unused"}
		large.Findings = append(large.Findings, slices.Repeat([]finding.Finding{f}, 1+60/(i+1))...)
	}
	r := newReader(t, large)
	for _, width := range []int{390, 768, 1280} {
		r.Open(r.path, "", width)
		r.Press("Tab")
		r.sees(`document.activeElement.name + (document.activeElement.offsetWidth >= 200)`, "qtrue")
		r.sees(`all("#map button").length > 4 && all("#map button").every((e) => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth)`, "true")

		r.Eval(`all("#expand")[0].click()`)
		r.sees(`document.documentElement.scrollWidth <= innerWidth && all("mark").every((e) => e.getBoundingClientRect().right <= e.closest("figure").getBoundingClientRect().right)`, "true")
		r.Eval(`all("#collapse")[0].click(); all("summary")[60].focus()`)
		for range 25 {
			r.Press("Shift+Tab")
			r.sees(`document.activeElement.getBoundingClientRect().top >= all(".toolbar")[0].getBoundingClientRect().bottom`, "true")
		}
	}
}

func TestSourceTextIsTextInABrowser(t *testing.T) {
	r := newReader(t, quoting(t, hostile))
	r.Open(r.path, "", 1280)
	r.sees(`["img", "h1", "script", "[onerror]"].map((tag) => all(tag).length) + " " + texts("#shown")`, "0,1,1,0 12 of 12 shown")
	r.sees(`all("[data-rule=complexity] summary span")[0].textContent`, report.Inline(hostile))
	r.sees(`all("[data-rule=complexity] td i")[0].textContent.slice(0, 46)`, "// </script><img src=x onerror=alert(1)> ]]> &")
}
