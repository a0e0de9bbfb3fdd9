package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// This binary links none of the bundled linters, as a user of the public packages does not.
func init() {
	register := func(name string, check func(syntaxrule.Scope) syntaxrule.Result) {
		rule.Register(rule.Rule{
			Name: name, Group: rule.Gate, Needs: rule.Module, OptIn: true,
			Maker: rule.Fixed(func() *analysis.Analyzer { return syntaxrule.Rule{Name: name, Check: check}.Analyzer() }),
		})
	}
	register("toy", func(s syntaxrule.Scope) syntaxrule.Result {
		f := s.Package.Files[0]
		return syntaxrule.Result{Findings: []finding.Finding{{Place: f.At(f.Syntax().Package), Message: "a package"}}}
	})
	register("panicking", func(syntaxrule.Scope) syntaxrule.Result { panic("no") })
	rule.Register(rule.Rule{
		Name: "unbuildable", Group: rule.Gate, Needs: rule.Module, OptIn: true,
		Maker: rule.Maker{New: func(any, rule.Env) ([]*analysis.Analyzer, error) { return nil, errors.New("no parts") }},
	})
}

// module writes the files, given as names and texts, beside a go.mod.
func module(t *testing.T, files ...string) string {
	t.Helper()
	t.Setenv(cachedir.Variable, t.TempDir())
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testenv.Must(t, err)
	files = append(files, "go.mod", "module example.com/m\n\ngo 1.24\n")
	for i := 0; i < len(files); i += 2 {
		testenv.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, files[i])), 0o777))
		testenv.Must(t, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o666))
	}
	return dir
}

func only(rules ...string) engine.Static { return engine.Static{Rules: engine.Rules{Only: rules}} }

func spell(r *report.Report) string {
	var lines []string
	for _, f := range r.Relative(r.Root) {
		lines = append(lines, f.Location()+" "+f.Rule)
	}
	return fmt.Sprint(lines, " ", r.Err())
}

func TestARuleNeedsOnlyItsDescriptor(t *testing.T) {
	dir := module(t, "a.go", "package m\n", "b/b.go", "//qualitygate:ignore toy it is a toy\n\npackage b\n", ".qualitygate.yaml", "exclude: [c]\n", "c/c.go", "package c\n")
	for name, want := range map[string]string{
		"toy":         "[a.go:1:1 toy c/c.go:1:1 toy] <nil>",
		"panicking":   "analyzer panicking panicked on package example.com/m: no",
		"unbuildable": "no parts",
	} {
		if got := spell(engine.Run(t.Context(), engine.Request{Dir: dir, Task: only(name)})); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTwoRulesCannotShareAName(t *testing.T) {
	defer func() {
		if got := recover(); got != "two rules are named toy" {
			t.Errorf("got %v", got)
		}
	}()
	rule.Register(rule.Rule{Name: "toy"})
}

func TestUnsavedTextIsCheckedInPlaceOfTheDisk(t *testing.T) {
	const self = "package m\n\nfunc %s(n int) { n = n }\n"
	dir := module(t, "a.go", fmt.Sprintf(self, "A"), "b.go", "package m\n", "c/c.go", "package c\n")
	overlay := map[string][]byte{
		filepath.Join(dir, "a.go"):   []byte("package m\n"),
		filepath.Join(dir, "b.go"):   fmt.Appendf(nil, self, "B"),
		filepath.Join(dir, "new.go"): fmt.Appendf(nil, self, "New"),
	}

	const want = "[b.go:3:17 assign new.go:3:19 assign] <nil>"
	if got := spell(engine.Run(t.Context(), engine.Request{Dir: dir, Overlay: overlay, Task: only("assign")})); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAProgramWithoutLintersAcceptsTheirNames(t *testing.T) {
	const code = "package m\n\n//qualitygate:ignore %s it is fine\nvar _ int\n"
	for _, c := range []struct{ config, name, want string }{
		{"", "lll", "[] <nil>"},
		{"", "G402", "[a.go:3:1 suppression] <nil>"},
		{"linters: {default: none}\nskip: [G402]\noverrides: [{paths: [a.go], linters: {settings: {lll: {line-length: 9}}}}]", "G402", "[] <nil>"},
		{"overrides: [{paths: [a.go], linters: {settings: {llll: {a: 9}}}}]", "lll", "no linter named"},
	} {
		dir := module(t, "a.go", fmt.Sprintf(code, c.name), ".qualitygate.yaml", c.config)
		if got := spell(engine.Run(t.Context(), engine.Request{Dir: dir, Task: only("dircap")})); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestInitSkipsTheLintersThatAreNotLinked(t *testing.T) {
	dir := module(t, "a.go", "package m\n", ".golangci.yml", "version: '2'\nlinters: {default: none, enable: [gocyclo]}")
	r := engine.Run(t.Context(), engine.Request{Dir: dir, Task: engine.Init{}})
	if notes := strings.Join(r.Notes, "\n"); r.Err() != nil || !strings.Contains(notes, "listed under skip: gocyclo") {
		t.Errorf("got %v:\n%s", r.Err(), notes)
	}
}
