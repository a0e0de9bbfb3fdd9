package item

import (
	"go/ast"
	"go/token"
)

// Body gives the braces of a function, or of a statement that has a header. It
// is nil for other nodes.
func Body(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Body
	case *ast.FuncLit:
		return n.Body
	case *ast.BlockStmt:
		return n
	case *ast.IfStmt:
		return n.Body
	case *ast.ForStmt:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	case *ast.SwitchStmt:
		return n.Body
	case *ast.TypeSwitchStmt:
		return n.Body
	case *ast.SelectStmt:
		return n.Body
	}
	return nil
}

// An Arm is a clause of a switch or of a select.
type Arm struct {
	Colon   token.Pos
	Body    []ast.Stmt
	Default bool
}

// ArmOf gives the parts that both kinds of clause have, if n is one.
func ArmOf(n ast.Node) (arm Arm, ok bool) {
	switch n := n.(type) {
	case *ast.CaseClause:
		return Arm{n.Colon, n.Body, n.List == nil}, true
	case *ast.CommClause:
		return Arm{n.Colon, n.Body, n.Comm == nil}, true
	}
	return Arm{}, false
}

// FallsThrough reports whether the clause ends in a fallthrough statement.
func (a Arm) FallsThrough() bool {
	falls := false
	for _, s := range a.Body {
		switch s := Unlabel(s).(type) {
		case *ast.EmptyStmt:
		case *ast.BranchStmt:
			falls = s.Tok == token.FALLTHROUGH
		default:
			falls = false
		}
	}
	return falls
}

// Unlabel gives a statement without its labels, and any other node as it is.
func Unlabel(n ast.Node) ast.Node {
	for {
		labelled, ok := n.(*ast.LabeledStmt)
		if !ok {
			return n
		}
		n = labelled.Stmt
	}
}

// Head gives the end of a node's own text: the first brace that opens a body in
// it, or else its end.
func Head(n ast.Node) token.Pos {
	end := n.End()
	ast.Inspect(n, func(inner ast.Node) bool {
		if block, ok := inner.(*ast.BlockStmt); ok {
			end = min(end, block.Lbrace)
		}
		return inner != nil && inner.Pos() < end
	})
	return end
}

// Logical gives e as an && or || expression, or nil.
func Logical(e ast.Node) *ast.BinaryExpr {
	if b, ok := e.(*ast.BinaryExpr); ok && (b.Op == token.LAND || b.Op == token.LOR) {
		return b
	}
	return nil
}

// Bare strips a condition of its parentheses and of "!", and says whether that
// turned its value round.
func Bare(e ast.Expr) (bare ast.Expr, negated bool) {
	for {
		not, ok := ast.Unparen(e).(*ast.UnaryExpr)
		if !ok || not.Op != token.NOT {
			return ast.Unparen(e), negated
		}
		e, negated = not.X, !negated
	}
}
