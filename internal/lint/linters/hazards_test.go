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

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// A linter that cannot read what it needs must say so, and never pass the package.
func TestALinterThatCannotReadAFileFails(t *testing.T) {
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module m\n"), 0o666))
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, filepath.Join(dir, "a.go"), "package m\n", parser.ParseComments)
	testenv.Must(t, err)
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("m", fset, []*ast.File{file}, nil)
	testenv.Must(t, err)

	gone := errors.New("the disk is gone")
	for name := range strings.FieldsSeq("dupl godot gomodguard gomodguard_v2 gosec lll misspell revive") {
		r, _ := rule.Lookup(name)
		analyzers, err := r.New(r.Settings(), rule.Env{ModulePath: "m", ModuleDir: dir, Base: dir, GoVersion: "1.26"})
		testenv.Must(t, err)

		_, err = analyzers[0].Run(&analysis.Pass{
			Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: new(types.Info),
			ReadFile: func(string) ([]byte, error) { return nil, gone },
		})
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
