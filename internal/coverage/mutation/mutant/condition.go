package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
)

var (
	opposites = map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL,
		token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	boundaries = map[token.Token]token.Token{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}
	connectors = map[token.Token]token.Token{token.LAND: token.LOR, token.LOR: token.LAND}
)

func (f *finder) binary(e *ast.BinaryExpr) {
	switch {
	case opposites[e.Op] != token.ILLEGAL:
		f.negateComparison(e)
		f.moveBoundary(e)
	case connectors[e.Op] != token.ILLEGAL:
		f.swapConnector(e)
		f.dropOperand(e, e.X, e.Y)
		f.dropOperand(e, e.Y, e.X)
	default:
		f.arithmetic(e)
	}
}

// withOperator starts a mutant in which the expression has another operator.
func (f *finder) withOperator(kind Kind, e *ast.BinaryExpr, op token.Token) Mutant {
	spell := func(op token.Token, text func(ast.Node) string) string {
		x, y := text(e.X), text(e.Y)
		if precedence(e.X) < op.Precedence() {
			x = "(" + x + ")"
		}
		if precedence(e.Y) <= op.Precedence() {
			y = "(" + y + ")"
		}
		return x + " " + op.String() + " " + y
	}

	m := Mutant{Kind: kind, Before: spell(e.Op, f.brief), After: spell(op, f.brief), Replacement: spell(op, f.text)}
	if precedence(f.up(1)) < token.UnaryPrec && op.Precedence() != e.Op.Precedence() {
		m.Replacement = "(" + m.Replacement + ")"
	}
	return m
}

func precedence(n ast.Node) int {
	if e, ok := n.(*ast.BinaryExpr); ok {
		return e.Op.Precedence()
	}
	return token.UnaryPrec
}

// negateCondition is for a condition that has no operator to change.
func (f *finder) negateCondition(cond ast.Expr) {
	m := Mutant{Kind: Negation, Before: f.brief(cond), After: "!" + f.brief(cond), Replacement: "!" + f.text(cond), toggle: inverted(cond)}
	switch e := ast.Unparen(cond).(type) {
	case *ast.BinaryExpr:
		return
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			m.After, m.Replacement = f.brief(e.X), f.text(e.X)
		}
	}
	f.add(cond, m)
}

func (f *finder) negateComparison(e *ast.BinaryExpr) {
	m := f.withOperator(Negation, e, opposites[e.Op])
	// With a NaN, x >= y is not the opposite of x < y.
	if boundaries[e.Op] != token.ILLEGAL && !f.is(e.X, types.IsInteger|types.IsString) {
		m.After, m.Replacement = "!("+m.Before+")", "!("+f.text(e)+")"
	}
	m.toggle = inverted(e)
	f.add(e, m)
}

func (f *finder) moveBoundary(e *ast.BinaryExpr) {
	op, ordered := boundaries[e.Op]
	if !ordered || !f.isKnown(e.X) || !f.isKnown(e.Y) || f.isUntyped(e.X) && f.isUntyped(e.Y) || f.ignoresTies(e) {
		return
	}

	m := f.withOperator(Boundary, e, op)
	m.Watched, m.toggle = true, compared(e)
	f.add(e, m)
}

// swapConnector changes only the last of a chain such as a && b && c.
func (f *finder) swapConnector(e *ast.BinaryExpr) {
	if _, plain := types.Unalias(f.Info.TypeOf(e)).(*types.Basic); !plain || precedence(f.up(1)) == e.Op.Precedence() {
		return // the switch gives a plain bool
	}
	if f.isConstant(e.X) || f.isConstant(e.Y) {
		return
	}

	m := f.withOperator(Logic, e, connectors[e.Op])
	m.toggle = deMorgan(e)
	f.add(e, m)
}

func (f *finder) dropOperand(e *ast.BinaryExpr, dropped, kept ast.Expr) {
	// A constant, such as runtime.GOOS == "linux", is for other builds to test.
	if precedence(dropped) == e.Op.Precedence() || f.isConstant(dropped) || f.isConstant(kept) {
		return
	}

	m := f.withOperator(Logic, e, e.Op)
	m.After, m.Replacement = f.brief(kept), f.text(kept)
	if f.hasLastUse(dropped) {
		unreached := map[token.Token]string{token.LAND: "(true || ", token.LOR: "(false && "}[e.Op]
		m.Replacement = textOf(f.file, e.Pos(), dropped.Pos()) + unreached + f.text(dropped) + ")" + textOf(f.file, dropped.End(), e.End())
	}
	m.Watched, m.toggle = f.isInert(dropped), skipped(e.Op, dropped)
	f.add(e, m)
}
