package analyzers_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/analyzers"
	"github.com/qualitygate/qualitygate/analyzers/complexity"
	"github.com/qualitygate/qualitygate/analyzers/doccover"
	"github.com/qualitygate/qualitygate/dircap"
	"github.com/qualitygate/qualitygate/dupdetect"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/directive"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// touchy has every rule report all that it can.
var touchy = analyzers.Config{
	Doccover:   doccover.Options{Files: true, Members: true},
	Complexity: complexity.Options{Cyclomatic: 1, Cognitive: 1},
	Dupdetect:  dupdetect.Options{Tokens: 8, Lines: 1, Gap: 2},
	Dircap:     dircap.Options{MaxFilesPerDir: 1},
}

func everySyntax(t testing.TB) string {
	text, err := os.ReadFile(filepath.Join("testdata", "syntax.txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// FuzzRules feeds two files to the five rules and the directive reader.
func FuzzRules(f *testing.F) {
	all := everySyntax(f)
	f.Add(all, all)
	f.Add("\uFEFF"+strings.ReplaceAll(all, "\n", "\r\n"), strings.Replace(all, "defer", "g(); go", 1))
	f.Add("\uFEFFpackage p; func F(a int) { g(a, a) } //qualitygate:ignore orphan x", "package p\nfunc G(b int) { g(b, b); h() }\n")
	f.Add("package p\n//qualitygate:ignore dupdetect x\nfunc f() { g(1, 2) }\nvar v = h(1, 2, 3)", "package p\nfunc f() { g(1, 2) }\nvar v = h(1, 2, 3)")
	f.Add("", "package")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, a, b string) { checkPlaces(t, dir, a, b) })
}

// An editor saves a file that is being typed at any point.
func TestHalfWrittenFilesAreJudged(t *testing.T) {
	all, dir := everySyntax(t), t.TempDir()
	for end := range len(all) {
		checkPlaces(t, dir, all[:end], "package p\n")
	}
}

// checkPlaces holds that nothing panics, and that each place named is in its file.
func checkPlaces(t *testing.T, dir, a, b string) {
	t.Helper()
	write(t, filepath.Join(dir, "go.mod"), "module m\n")
	write(t, filepath.Join(dir, "main.go"), "package main\nimport _ \"m/internal/p\"\n")
	write(t, filepath.Join(dir, "internal", "p", "a.go"), a)
	write(t, filepath.Join(dir, "internal", "p", "b.go"), b)
	set, err := source.Open(source.Request{Dir: dir, Patterns: []string{"./internal/p"}})
	testenv.Must(t, err)
	pkg := set.Selected[0]
	for _, place := range placesIn(t, pkg) {
		file := pkg.File(place.File)
		if file == nil {
			t.Fatalf("%+v is in neither file", place)
		}
		lines := strings.Split(string(file.Text()), "\n")
		if place.Line < 1 || place.Column < 1 || max(place.Line, place.EndLine) > len(lines) || place.Column > len(lines[place.Line-1])+2 {
			t.Fatalf("%+v is outside of\n%s", place, file.Text())
		}
		source.SymbolAt(file.Syntax(), file.Pos(place.Line, place.Column))
	}
}

func placesIn(t *testing.T, pkg *source.Package) []finding.Place {
	var places []finding.Place
	for _, file := range pkg.Files {
		for _, d := range directive.Parse(file) {
			places = append(places, d.Place)
		}
		for _, p := range finding.Problems(file.Err()) {
			places = append(places, p.Place)
		}
	}
	for _, a := range analyzers.New(touchy) {
		result, err := syntaxrule.Run(a, pkg)
		testenv.Must(t, err)
		for _, f := range result.Findings {
			places = append(places, f.Place)
			for _, r := range f.Related {
				places = append(places, r.Place)
			}
		}
	}
	return places
}
