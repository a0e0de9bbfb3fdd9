package item

import (
	"go/ast"
	"go/token"
	"slices"
)

// A flow knows which ways through the statements constants have closed.
type flow struct {
	Facts
	// closed has bodies and clauses that are never entered, and statements that
	// always enter one of theirs.
	closed map[ast.Node]bool
}

// alwaysEnds is ends, whatever the statement's conditions are.
func (f flow) alwaysEnds(s ast.Stmt) bool { return flow{Facts: f.Facts}.ends(s) }

// ends reports whether control cannot pass from the statement to the one after it.
func (f flow) ends(stmt ast.Stmt) bool {
	switch s := Unlabel(stmt).(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	case *ast.ExprStmt:
		return f.panics(s.X)
	case *ast.BlockStmt:
		return f.closed[s] || f.listEnds(s.List)
	case *ast.IfStmt:
		return f.ends(s.Body) && (f.closed[s] || f.ends(s.Else))
	case *ast.ForStmt:
		return (s.Cond == nil || f.closed[s]) && !Breaks(s.Body)
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return f.choiceEnds(s)
	}
	return false
}

// listEnds looks back as far as the last label, since a goto may enter there.
func (f flow) listEnds(list []ast.Stmt) bool {
	for _, s := range slices.Backward(list) {
		if f.ends(s) {
			return true
		}
		if Unlabel(s) != s {
			break
		}
	}
	return false
}

// choiceEnds is ends for a switch or a select.
func (f flow) choiceEnds(s ast.Node) bool {
	_, waits := s.(*ast.SelectStmt)
	enters := waits || f.closed[s]
	for _, clause := range Body(s).List {
		arm, _ := ArmOf(clause)
		if !f.closed[clause] && !f.listEnds(arm.Body) {
			return false
		}
		enters = enters || arm.Default
	}
	return enters && !Breaks(Body(s))
}

// Breaks reports whether a break statement leaves the body of a loop, switch or select.
func Breaks(body *ast.BlockStmt) bool {
	found := false
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		if b, ok := n.(*ast.BranchStmt); ok && b.Tok == token.BREAK {
			found = found || !slices.ContainsFunc(stack, func(outer ast.Node) bool { return catches(outer, b) })
		}
		_, isExpr := n.(ast.Expr)
		return !found && !isExpr
	})
	return found
}

// catches reports whether n is what the break leaves.
func catches(n ast.Node, b *ast.BranchStmt) bool {
	switch n := n.(type) {
	case *ast.LabeledStmt:
		return b.Label != nil && b.Label.Name == n.Label.Name
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return b.Label == nil
	}
	return false
}
