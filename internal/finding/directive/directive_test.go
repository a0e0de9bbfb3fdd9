package directive_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/directive"
	"github.com/qualitygate/qualitygate/internal/source"
)

func parse(t *testing.T, dir, text string) []*directive.Directive {
	for name, text := range map[string]string{"go.mod": "module m\n", "a.go": text} {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	set, err := source.Open(source.Request{Dir: dir})
	testenv.Must(t, err)
	return directive.Parse(source.Files(set.Selected)[0])
}

// Each @ is a directive, and the lines are those on which it covers the letter x.
func TestADirectiveAfterCodeIsAboutThatCode(t *testing.T) {
	for name, c := range map[string]struct{ text, lines string }{
		"the outermost statement that begins on the line": {"func f() {\nif x { for x { @\nx()\n}\nx() }\nx()\n}", "[3 4 6]"},
		"a statement that ends on the line":               {"func f() {\nx()\nx(\nx) @\nx()\n}", "[4 5]"},
		"a field that ends on the line":                   {"type T struct {\nx int\ny func(\n) [x]int @\nz x\n}", "[5]"},
		"the function of a signature":                     {"func x(\na x) { @\nx()\n}\nvar x int", "[2 3 4]"},
		"the statement of a long condition":               {"func f() {\nx()\nif x &&\nx { @\nx()\n}\n}", "[4 5 6]"},
		"a declaration in a case":                         {"func f() {\nswitch {\ncase x:\nvar x int @\nx()\n}\n}", "[5]"},
		"the call around an argument":                     {"func f() {\nx()\nfor x {\nx()\ng(func() {\nx()\n}, @\n)\n}\n}", "[7]"},
		"nothing between declarations":                    {"var x int\n/* */ @\nvar y x", "[]"},
		"nothing at the end":                              {"var x int\n@", "[]"},
	} {
		text := "package p\n" + strings.Replace(c.text, "@", "//qualitygate:ignore assign why", 1)
		directives := parse(t, t.TempDir(), text)
		lines := []int{}
		for i, line := range strings.Split(text, "\n") {
			place := finding.Place{File: directives[0].File, Line: i + 1, Column: strings.Index(line, "x") + 1}
			if place.Column > 0 && directives[0].Suppresses(finding.Finding{Rule: "assign", Place: place}) {
				lines = append(lines, place.Line)
			}
		}
		if got := fmt.Sprint(lines); got != c.lines {
			t.Errorf("%s: it covers the lines %s, want %s", name, got, c.lines)
		}
	}
}

func FuzzADirectiveSuppressesOnlyWhatItNames(f *testing.F) {
	for _, text := range []string{
		"//qualitygate:ignore assign it is a test\npackage p //nolint\n",
		"\uFEFFpackage p\r\n\r\n//nolint:govet,dupl // why\r\nfunc F() {\r\n\tx = x //qualitygate:ignore assign, SA4018 - why\r\n}\r\n//nolint",
		"package p\n//line a.go:99\nvar (\n\ta = []int{ //qualitygate:ignore doccover\n\t\t1, //qualitygate:ignor\n\t}\n)\n",
		"package p\nfunc F(\n\ta int, //nolint:all\n) { //qualitygate:ignore doccover why\n\tif a {\n\t} else { //nolint\n\tswitch {\n\tcase",
	} {
		f.Add(text)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, d := range parse(t, dir, text) {
			line := strings.ReplaceAll(lines[d.Line-1], "\r", "")
			if !strings.Contains(line, "//qualitygate:") && !strings.Contains(line, "nolint") {
				t.Fatalf("a directive is read from %q", line)
			}
			for n := range len(lines) {
				place := finding.Place{File: d.File, Line: n + 1, Column: 1}
				if d.Suppresses(finding.Finding{Rule: "doccover", Place: place}) && (!strings.Contains(line, "doccover") || d.Reason == "") {
					t.Fatalf("%q suppresses doccover on line %d", line, place.Line)
				}
			}
		}
	})
}
