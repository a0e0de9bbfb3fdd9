package linters_test

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// A linter that cannot read what it needs must say so, and never pass the package.
func TestALinterThatCannotReadAFileFails(t *testing.T) {
	gone := errors.New("the disk is gone")
	for name := range strings.FieldsSeq("dupl godot gomodguard gomodguard_v2 gosec lll misspell revive") {
		err := lintUnsaved(t, name, "", func(string) ([]byte, error) { return nil, gone })
		if !errors.Is(err, gone) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestALinterOfGoModRefusesOneThatIsMissingOrBroken(t *testing.T) {
	broken := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(broken, "go.mod"), []byte("require (\n"), 0o666))
	for _, dir := range []string{t.TempDir(), broken} {
		for _, name := range []string{"gomodguard", "gomodguard_v2"} {
			r, _ := rule.Lookup(name)
			env := rule.Env{ModuleDir: dir}
			if _, err := r.New(r.Settings(), env); err == nil || r.Reads != nil && r.Reads(nil, env) != nil {
				t.Errorf("%s takes the go.mod in %s", name, dir)
			}
		}
	}
}

const unsaved = "// Package m is new.\npackage m\n"

func readUnsaved(string) ([]byte, error) { return []byte(unsaved), nil }

// lintUnsaved builds a linter, and runs it on a file that is not on disk.
func lintUnsaved(t *testing.T, name, settings string, read func(string) ([]byte, error)) error {
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module m\n"), 0o666))
	testenv.Must(t, os.Mkdir(filepath.Join(dir, "rules.go"), 0o777))
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, filepath.Join(dir, "a.go"), unsaved, parser.ParseComments)
	testenv.Must(t, err)
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("m", fset, []*ast.File{file}, nil)
	testenv.Must(t, err)

	r, _ := rule.Lookup(name)
	values := r.Settings()
	testenv.Must(t, yaml.Unmarshal([]byte(settings), values))
	analyzers, err := r.New(values, rule.Env{ModulePath: "m", ModuleDir: dir, Base: dir, GoVersion: "1.26"})
	if err != nil {
		return err
	}
	_, err = analyzers[0].Run(&analysis.Pass{
		Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: new(types.Info), TypesSizes: types.SizesFor("gc", "amd64"),
		ReadFile: read, Report: func(analysis.Diagnostic) {},
	})
	return err
}

func TestALinterThatReadsFromDiskGetsACopyOfANewFile(t *testing.T) {
	testenv.Must(t, lintUnsaved(t, "dupl", "", readUnsaved))

	gone := filepath.Join(t.TempDir(), "gone")
	t.Setenv("TMPDIR", gone)
	t.Setenv("TMP", gone)
	if err := lintUnsaved(t, "dupl", "", readUnsaved); err == nil {
		t.Error("the linter passes a file of which it has no copy")
	}
}

func TestSettingsThatCannotWorkAreErrors(t *testing.T) {
	for name, settings := range map[string]string{
		"gomoddirectives": `go-version-pattern: "("`,
		"gomodguard_v2":   `allowed: [{module: m, version: "newest"}]`,
		"gosec":           `confidence: sure`,
		"gocritic":        `{enabled-checks: [ruleguard], settings: {ruleguard: {failOn: all, rules: "${base-path}/rules.go"}}}`,
		"goheader":        `template: "{{ MOD_YEAR }}"`,
	} {
		if err := lintUnsaved(t, name, settings, readUnsaved); err == nil {
			t.Errorf("%s takes %s", name, settings)
		}
	}
}

func TestGomoddirectivesRefusesAGoModThatIsMissingOrBroken(t *testing.T) {
	r, _ := rule.Lookup("gomoddirectives")
	broken := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(broken, "go.mod"), []byte("go newest\n"), 0o666))
	for _, dir := range []string{t.TempDir(), broken} {
		if _, err := r.New(r.Settings(), rule.Env{ModuleDir: dir}); err == nil {
			t.Errorf("it takes the go.mod in %s", dir)
		}
	}
}

func TestAFormatterRefusesTextThatDoesNotParse(t *testing.T) {
	for name := range strings.FieldsSeq("gci gofmt gofumpt goimports") {
		r, _ := rule.Lookup(name)
		format, err := r.NewFormatter(r.Settings(), rule.Env{ModulePath: "m", GoVersion: "1.26"})
		testenv.Must(t, err)
		if text, err := format(filepath.Join(t.TempDir(), "a.go"), []byte("package m\n\nimport (\n")); err == nil {
			t.Errorf("%s gives %q", name, text)
		}
	}
}
