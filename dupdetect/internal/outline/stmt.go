package outline

import (
	"go/ast"
	"go/token"
)

// statements makes a unit of each statement in a list.
func (b *builder) statements(list []ast.Stmt) {
	b.lastChild = None
	b.branch++
	for _, s := range list {
		if _, empty := s.(*ast.EmptyStmt); !empty {
			outer := b.begin(s)
			b.stmt(s)
			b.finish(outer)
		}
	}
}

// stmt walks a statement, or the place where one may be missing.
func (b *builder) stmt(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		b.expr(s.X)
	case *ast.AssignStmt:
		b.exprs(s.Rhs)
		b.assign(s.Tok, s.Lhs)
	case *ast.ReturnStmt:
		b.emit(token.RETURN, 1)
		b.exprs(s.Results)
	case *ast.DeclStmt:
		b.specs(s.Decl.(*ast.GenDecl), b.declare)
	case *ast.IncDecStmt:
		b.operator(s.Tok, s.X)
	case *ast.GoStmt:
		b.operator(token.GO, s.Call)
	case *ast.DeferStmt:
		b.operator(token.DEFER, s.Call)
	case *ast.SendStmt:
		b.expr(s.Chan)
		b.operator(token.ARROW, s.Value)
	case *ast.BranchStmt:
		b.emit(s.Tok, 1)
		if s.Label != nil {
			b.label(s.Label)
		}
	case *ast.LabeledStmt:
		b.label(s.Label)
		b.emit(token.COLON, 1)
		b.stmt(s.Stmt)
	default:
		outer := b.enter()
		b.compound(s)
		b.leave(outer)
	}
}

// compound walks a statement that is a block of its own, or is missing or empty.
func (b *builder) compound(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		b.emit(token.LBRACE, 2)
		b.statements(s.List)
	case *ast.IfStmt:
		b.emit(token.IF, 1+count(s.Else != nil))
		b.stmt(s.Init)
		b.expr(s.Cond)
		b.stmt(s.Body)
		b.stmt(s.Else)
	case *ast.ForStmt:
		b.emit(token.FOR, 1)
		b.stmt(s.Init)
		b.expr(s.Cond)
		b.stmt(s.Post)
		b.stmt(s.Body)
	case *ast.RangeStmt:
		b.rangeLoop(s)
	case *ast.SwitchStmt:
		b.emit(token.SWITCH, 1)
		b.stmt(s.Init)
		b.expr(s.Tag)
		b.stmt(s.Body)
	case *ast.TypeSwitchStmt:
		b.emit(token.SWITCH, 1)
		b.stmt(s.Init)
		b.stmt(s.Assign)
		b.stmt(s.Body)
	case *ast.SelectStmt:
		b.emit(token.SELECT, 1)
		b.stmt(s.Body)
	case *ast.CaseClause:
		b.emit(token.CASE, 2)
		b.exprs(s.List)
		b.statements(s.Body)
	case *ast.CommClause:
		b.emit(token.CASE, 2)
		b.stmt(s.Comm)
		b.statements(s.Body)
	default:
		b.emit(absent, 0)
	}
}

func (b *builder) rangeLoop(s *ast.RangeStmt) {
	b.emit(token.RANGE, 2)
	b.expr(s.X)
	if s.Key != nil {
		b.assign(s.Tok, []ast.Expr{s.Key, s.Value}[:1+count(s.Value != nil)])
	}
	b.stmt(s.Body)
}

// assign walks the left of an assignment. It comes after the right, which does
// not see what the left declares.
func (b *builder) assign(op token.Token, left []ast.Expr) {
	b.emit(op, 1)
	if op == token.DEFINE {
		b.declareAll(left)
	} else {
		b.exprs(left)
	}
}

func (b *builder) declareAll(list []ast.Expr) {
	b.commas(len(list))
	for _, e := range list {
		if id, ok := e.(*ast.Ident); ok {
			b.declare(id)
		}
	}
}
