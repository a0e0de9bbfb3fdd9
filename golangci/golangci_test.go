package golangci_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	_ "github.com/qualitygate/qualitygate/golangci"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

const module = `
-- go.mod --
module example.com/m

go 1.26
-- .qualitygate.yaml --
complexity: {cyclomatic: 1}
-- a/a.go --
// Package a does a little.
package a

import _ "example.com/m/internal/b"

func Bare() {}

//qualitygate:ignore doccover its name says it all
func Suppressed() {}

func not(b bool) bool {
	if b {
		return false
	}
	return true
}
-- a/a_plan9.go --
package a

func Elsewhere() {}
-- a/a_test.go --
package a_test

//qualitygate:ignore complexity
var _ int
-- a/testdata/c/c.go --
package c
-- internal/b/b.go --
// Package b is used by a alone.
package b
`

func enter(t *testing.T) {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(module)))
	dir, linkErr := filepath.EvalSymlinks(t.TempDir())
	if err := errors.Join(err, linkErr, os.CopyFS(dir, files)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// build gets the analyzers as golangci-lint does.
func build(t *testing.T, settings any) ([]*analysis.Analyzer, error) {
	t.Helper()
	newPlugin, err := register.GetPlugin("qualitygate")
	if err != nil {
		t.Fatal(err)
	}
	plugin, err := newPlugin(settings)
	if err != nil {
		return nil, err
	}
	if mode := plugin.GetLoadMode(); mode != register.LoadModeSyntax {
		t.Errorf("the plugin asks for %s, and needs syntax only", mode)
	}
	return plugin.BuildAnalyzers()
}

// lint gives the distinct diagnostics and errors for a pattern, in order.
func lint(t *testing.T, pattern string) []string {
	t.Helper()
	analyzers, err := build(t, nil)
	pkgs, loadErr := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Tests: true}, pattern)
	graph, runErr := checker.Analyze(analyzers, pkgs, nil)
	if err := errors.Join(err, loadErr, runErr); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, action := range graph.Roots {
		if action.Err != nil {
			lines = append(lines, "error: "+action.Err.Error())
		}
		for _, d := range action.Diagnostics {
			at := action.Package.Fset.Position(d.Pos)
			lines = append(lines, fmt.Sprintf("%s:%d: %s", filepath.Base(at.Filename), at.Line, d.Message))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func TestTheLinterFollowsTheConfigAndDirectives(t *testing.T) {
	enter(t)
	want := []string{
		"a.go:11: complexity: not has cyclomatic complexity 2, limit 1",
		"a.go:6: doccover: exported function Bare has no doc comment",
		"a_plan9.go:3: doccover: exported function Elsewhere has no doc comment",
		"a_test.go:3: suppression: directive gives no reason, so it suppresses nothing",
	}
	if diff := cmp.Diff(want, lint(t, "./...")); diff != "" {
		t.Error(diff)
	}
}

func TestAFindingInACgoFileIsAtItsSource(t *testing.T) {
	testenv.Need(t, t.Name(), "gcc")
	t.Setenv("CGO_ENABLED", "1")
	enter(t)
	write(t, "internal/b/c.go", "package b\n\nimport \"C\"\n\n//qualitygate:ignore complexity\nvar _ C.int\n")
	if diff := cmp.Diff([]string{"c.go:5: suppression: directive gives no reason, so it suppresses nothing"}, lint(t, "./internal/b")); diff != "" {
		t.Error(diff)
	}
}

func TestTheLinterFollowsTheBaseline(t *testing.T) {
	enter(t)
	write(t, ".qualitygate-baseline", "version 1\n./a Bare doccover/name\n./a Elsewhere doccover/name\n./a _ suppression/malformed\n./a not complexity/cyclomatic 1\n")
	want := []string{"a.go:11: complexity: not has cyclomatic complexity 2, limit 1, up from 1 in the baseline"}
	if diff := cmp.Diff(want, lint(t, "./...")); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCannotBeCheckedIsAnError(t *testing.T) {
	for _, c := range []struct{ file, text, pattern, want string }{
		{".qualitygate.yaml", "complexit: {}", "./...", `.qualitygate.yaml:1: unknown key "complexit"`},
		{"a/a_plan9.go", "package a\nfunc (", "./a", "a_plan9.go:2"},
		{"a/testdata/c/c.go", "package c", "./a/testdata/c", "is not a package of the project"},
	} {
		enter(t)
		write(t, c.file, c.text)
		lines := lint(t, c.pattern)
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "error: ") && strings.Contains(line, c.want) }) {
			t.Errorf("no error with %q in %q", c.want, lines)
		}
	}
	if _, err := build(t, map[string]any{"cognitive": 3}); err == nil || !strings.Contains(err.Error(), ".qualitygate.yaml") {
		t.Errorf("settings give the error %v", err)
	}
}

// The names are all of the plugin that golangci-lint has in its cache keys.
func TestNamesChangeWithWhatTheCacheCannotSee(t *testing.T) {
	enter(t)
	names := func() string {
		analyzers, err := build(t, nil)
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(analyzers)
	}
	for _, c := range []struct {
		edit, file, text string
		changes          bool
	}{
		{"a comment", "internal/b/b.go", "// Package b has a new comment.\npackage b\n\nfunc init() {}\n", false},
		{"a package's last import gone", "a/a.go", "// Package a is alone.\npackage a\n", true},
		{"the config", ".qualitygate.yaml", "complexity: {cyclomatic: 2}", true},
		{"a baseline", ".qualitygate-baseline", "version 1\n./a Gone assign\n", true},
	} {
		before := names()
		write(t, c.file, c.text)
		if after := names(); (after != before) != c.changes {
			t.Errorf("with %s, the names go from %s to %s", c.edit, before, after)
		}
	}
}
