package render

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/report"
)

// coverprofile writes a block for each statement, up to its first body, so that no
// two overlap. An empty function or clause has a block without a statement.
func (r renderer) coverprofile(out *bytes.Buffer, _ *report.Report, _ report.Style) error {
	out.WriteString("mode: set\n")
	for _, f := range r.Files {
		for i, it := range f.Items {
			pos, end, statements := block(it)
			if from, to := f.At(pos), f.At(end); pos.IsValid() && f.Status[i].Counted() {
				fmt.Fprintf(out, "%s:%d.%d,%d.%d %d %d\n", report.Inline(f.Key), from.Line, from.Column, to.Line, to.Column,
					statements, times(f.Status[i] == verdict.Covered))
			}
		}
	}
	return nil
}

func block(it item.Item) (pos, end token.Pos, statements int) {
	switch bare, _ := it.Node.(*ast.BlockStmt); {
	case bare != nil && len(bare.List) == 0:
		return bare.Lbrace + 1, bare.End(), 1
	case it.Kind == item.Statement:
		return it.Node.Pos(), item.Head(it.Node), 1
	case it.First != item.None:
	case it.Kind == item.Function:
		return item.Body(it.Node).Lbrace + 1, it.Node.End(), 0
	case it.Kind == item.Clause:
		arm, _ := item.ArmOf(it.Node)
		return arm.Colon + 1, arm.Colon + 1, 0
	}
	return token.NoPos, token.NoPos, 0
}
