package adapt_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
)

func TestAPositionOutsideOfThePackageIsAnError(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", "package p\n", 0)
	testenv.Must(t, err)
	pass := &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Pkg: types.NewPackage("p", "p")}

	for _, at := range []token.Position{{Filename: "b.go", Line: 1}, {Filename: "a.go"}, {Filename: "a.go", Line: 2}} {
		if pos, err := adapt.Pos(pass, at); err == nil {
			t.Errorf("%v is at %v", at, pos)
		}
	}
}
