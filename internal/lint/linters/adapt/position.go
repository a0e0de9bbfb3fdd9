package adapt

import (
	"fmt"
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"
)

// Pos finds a file name, line and column among the files of the pass, for a library
// that reports a token.Position. The line is a physical one, whatever //line says.
func Pos(pass *analysis.Pass, at token.Position) (token.Pos, error) {
	for _, file := range pass.Files {
		f := pass.Fset.File(file.FileStart)
		if f.Name() == at.Filename && at.Line >= 1 && at.Line <= f.LineCount() {
			return f.Pos(f.Offset(f.LineStart(at.Line)) + max(at.Column, 1) - 1), nil
		}
	}
	return token.NoPos, fmt.Errorf("%s is not in package %s", at, pass.Pkg.Path())
}

// In converts a position that the pass's own file set gave for this file.
func In(file *ast.File, at token.Position) token.Pos {
	return file.FileStart + token.Pos(at.Offset)
}
