package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"os"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// MaxFileSize is the size in bytes above which a file of source is refused.
const MaxFileSize = 32 << 20

const (
	// maxBraces bounds nested blocks, literals and types. Rules look at each level
	// with all that is inside it.
	maxBraces = 1000
	// maxDepth bounds the syntax tree, and so the stack of whatever walks it. The
	// parser has the same limit, but chains of operators multiply past it.
	maxDepth = 100_000
)

// Read gives the bytes of a file of source. It refuses a huge file, and a device
// or a pipe, which may never end.
func Read(path string) (text []byte, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("not a regular file")
	case info.Size() > MaxFileSize:
		err = fmt.Errorf("the file has %d bytes, and the limit is %d MiB", info.Size(), MaxFileSize>>20)
	default:
		text, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, finding.Problemf(path, 0, "%v", cmp.Or(errors.Unwrap(err), err))
	}
	return text, nil
}

// cutTooDeep ends the syntax before the first declaration that nests past a limit.
func (f *File) cutTooDeep() error {
	for i, d := range f.syntax.Decls {
		// Hardly any declaration is large enough to need the walk.
		code := f.text[d.Pos()-f.syntax.FileStart : d.End()-f.syntax.FileStart]
		if len(code) <= maxDepth && bytes.Count(code, []byte("{")) <= maxBraces {
			continue
		}
		if excess := tooDeep(d); excess != "" {
			f.syntax.Decls = f.syntax.Decls[:i]
			return finding.Problem{Place: f.At(d.Pos()), Message: excess}
		}
	}
	return nil
}

// tooDeep says which limit a declaration is past, if any.
func tooDeep(d ast.Decl) (excess string) {
	braces := []int{0} // around each node of the stack
	ast.PreorderStack(d, nil, func(n ast.Node, stack []ast.Node) bool {
		open := braces[len(stack)]
		switch n.(type) {
		case *ast.BlockStmt, *ast.CompositeLit, *ast.StructType, *ast.InterfaceType:
			open++
		}
		switch {
		case open > maxBraces:
			excess = fmt.Sprintf("the declaration nests braces more than %d deep", maxBraces)
		case len(stack) > maxDepth:
			excess = fmt.Sprintf("the declaration nests syntax more than %d deep", maxDepth)
		}
		braces = append(braces[:len(stack)+1], open)
		return excess == ""
	})
	return excess
}
