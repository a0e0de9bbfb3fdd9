package mutant

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

var swaps = map[token.Token]token.Token{
	token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.QUO,
	token.SHL: token.SHR, token.SHR: token.SHL,
	token.AND: token.OR, token.OR: token.AND, token.XOR: token.OR, token.AND_NOT: token.AND,
}

// assigning is what an operator's token has added to it in a statement such as x += y.
const assigning = token.ADD_ASSIGN - token.ADD

// canSwap reports whether x op y has a mutant that compiles and can differ.
func (f *finder) canSwap(x ast.Expr, op token.Token, y ast.Expr) bool {
	// A uintptr may be an address, which must not pass through a call.
	if !f.is(x, types.IsInteger|types.IsFloat) || !f.isKnown(y) || f.Info.TypeOf(x).Underlying() == types.Typ[types.Uintptr] {
		return false
	}

	value := f.Info.Types[y].Value
	if value == nil {
		return true
	}
	n, _ := constant.Float64Val(constant.ToFloat(value))
	return n != 0 && (n*n != 1 || op != token.MUL && op != token.QUO)
}

func (f *finder) arithmetic(e *ast.BinaryExpr) {
	if !f.canSwap(e.X, e.Op, e.Y) {
		return
	}

	// In 1<<n - 1, the type comes from the context, which a call would hide.
	instance := ""
	if f.isUntyped(e) {
		name := f.nameOf(f.Info.TypeOf(e), e.Pos())
		if name == "" {
			return
		}
		instance = "[" + name + "]"
	}

	m := f.withOperator(Arithmetic, e, swaps[e.Op])
	m.Watched, m.toggle = true, computed(e, instance)
	f.add(e, m)
}

// assignment changes the operator of a statement such as x += y.
func (f *finder) assignment(s *ast.AssignStmt) {
	op := s.Tok - assigning
	if swaps[op] == token.ILLEGAL || !f.canSwap(s.Lhs[0], op, s.Rhs[0]) || !f.canRepeat(s.Lhs[0]) {
		return
	}

	x, y := s.Lhs[0], s.Rhs[0]
	spell := func(op token.Token, text func(ast.Node) string) string {
		return fmt.Sprint(text(x), " ", op+assigning, " ", text(y))
	}
	f.left[x] = true // its copy would have no switches
	f.add(s, Mutant{Kind: Arithmetic, Before: spell(op, f.brief), After: spell(swaps[op], f.brief), Replacement: spell(swaps[op], f.text),
		Watched: true, toggle: assigned(s, op, f.text(x))})
}

// step swaps x++ and x--.
func (f *finder) step(s *ast.IncDecStmt) {
	if !f.canSwap(s.X, token.ADD, s.X) || !f.canRepeat(s.X) {
		return
	}

	other := map[token.Token]string{token.INC: "--", token.DEC: "++"}[s.Tok]
	f.left[s.X] = true
	f.add(s, Mutant{Kind: Arithmetic, Before: f.brief(s), After: f.brief(s.X) + other, Replacement: f.text(s.X) + other,
		toggle: stepped(s, f.text(s.X))})
}

// offByOne changes an integer literal that is an operand, an index or a bound.
func (f *finder) offByOne(expr ast.Expr) {
	literal, ok := expr.(*ast.BasicLit)
	if !ok || literal.Kind != token.INT || !f.is(literal, types.IsInteger|types.IsFloat) {
		return
	}
	step := f.offset(literal)
	name := f.nameOf(types.Default(f.Info.TypeOf(literal)), literal.Pos())
	if step == 0 || name == "" {
		return
	}

	value := constant.BinaryOp(constant.MakeFromLiteral(literal.Value, token.INT, 0), token.ADD, constant.MakeInt64(step))
	other := value.ExactString()
	if f.evaluate(name+"("+other+")", literal.Pos()).Type == nil { // it overflows
		return
	}

	parent := f.up(1)
	after := textOf(f.file, parent.Pos(), literal.Pos()) + other + textOf(f.file, literal.End(), parent.End())
	m := Mutant{Kind: Constant, Before: f.brief(parent), After: shorten(after), Replacement: other,
		subject: f.text(parent), toggle: chosen(literal, name, other)}
	if m.Before == m.After {
		m.Before, m.After = literal.Value, other
	}
	if constant.Sign(value) < 0 { // x<-1 would be a send
		m.Replacement = "(" + other + ")"
	}
	f.add(literal, m)
}

// offset says by how much to change a literal, or gives 0.
func (f *finder) offset(literal *ast.BasicLit) int64 {
	switch parent := f.up(1).(type) {
	case *ast.BinaryExpr:
		return f.operandOffset(parent, literal)
	case *ast.IndexExpr:
		if f.isSequence(parent.X) {
			return 1
		}
	case *ast.SliceExpr:
		if f.isSequence(parent.X) && !parent.Slice3 {
			return f.boundOffset(parent, literal)
		}
	}
	return 0
}

// operandOffset moves the limit of a comparison the other way than its boundary mutant does.
func (f *finder) operandOffset(e *ast.BinaryExpr, literal *ast.BasicLit) int64 {
	if !f.isKnown(e.X) || !f.isKnown(e.Y) {
		return 0 // the literal takes a type from C, which cannot be named
	}
	if slices.Contains([]token.Token{token.AND, token.OR, token.XOR, token.AND_NOT}, e.Op) {
		return 0 // nobody gets a mask wrong by one
	}
	if boundaries[e.Op] == token.ILLEGAL {
		return 1
	}
	if f.ignoresTies(e) || !f.is(literal, types.IsInteger) {
		return 0
	}
	if (e.Op == token.GTR || e.Op == token.LEQ) == (e.Y == literal) {
		return 1
	}
	return -1
}

// boundOffset makes a slice shorter, since a longer one often only has room to spare.
// Constant bounds must stay in order.
func (f *finder) boundOffset(e *ast.SliceExpr, literal *ast.BasicLit) int64 {
	low, high := cmp.Or(f.Info.Types[e.Low].Value, constant.MakeInt64(0)), f.Info.Types[e.High].Value
	switch {
	case high != nil && constant.Compare(low, token.GEQ, high):
		return 0
	case e.High == literal:
		return -1
	}
	return 1
}

// isSequence reports whether the compiler accepts any index into the expression.
func (f *finder) isSequence(expr ast.Expr) bool {
	if !f.isKnown(expr) || f.isConstant(expr) {
		return false
	}
	_, slice := f.Info.TypeOf(expr).Underlying().(*types.Slice)
	return slice || f.is(expr, types.IsString)
}
