package outline

import (
	"go/ast"
	"go/token"
)

// tableArguments is the number of arguments from which a call can be a table.
const tableArguments = 8

func (b *builder) exprs(list []ast.Expr) {
	b.commas(len(list))
	for _, e := range list {
		b.expr(e)
	}
}

// expr walks an expression, or the place where one may be missing.
func (b *builder) expr(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Ident:
		b.ident(e)
	case *ast.BasicLit:
		b.literal(e.Value)
	case *ast.SelectorExpr:
		b.selector(e)
	case *ast.CallExpr:
		b.call(e)
	case *ast.CompositeLit:
		b.composite(e, e.Type)
	case *ast.FuncLit:
		outer := b.enter()
		b.emit(token.FUNC, 3)
		b.signature(e.Type)
		b.statements(e.Body.List)
		b.leave(outer)
	case *ast.BinaryExpr:
		b.emit(token.OR, 0) // tells a - b from -a
		b.operator(e.Op, e.X)
		b.expr(e.Y)
	case *ast.UnaryExpr:
		b.operator(e.Op, e.X)
	case *ast.StarExpr:
		b.operator(token.MUL, e.X)
	case *ast.ParenExpr:
		b.emit(token.RPAREN, 2)
		b.expr(e.X)
	case *ast.IndexExpr:
		b.emit(token.LBRACK, 2)
		b.expr(e.X)
		b.expr(e.Index)
	case *ast.SliceExpr:
		b.emit(token.COLON, 3+count(e.Slice3))
		for _, part := range [...]ast.Expr{e.X, e.Low, e.High, e.Max} {
			b.expr(part)
		}
	default:
		b.typeExpr(e)
	}
}

// typeExpr walks a type, an expression that must mention one, or nothing.
func (b *builder) typeExpr(e ast.Expr) {
	switch e := e.(type) {
	case *ast.TypeAssertExpr:
		b.emit(token.TYPE, 3+count(e.Type == nil))
		b.expr(e.X)
		b.expr(e.Type)
	case *ast.IndexListExpr:
		b.emit(token.COMMA, 2)
		b.expr(e.X)
		b.exprs(e.Indices)
	case *ast.ArrayType:
		b.emit(token.RBRACK, 2)
		b.expr(e.Len)
		b.expr(e.Elt)
	case *ast.Ellipsis:
		b.operator(token.ELLIPSIS, e.Elt)
	case *ast.MapType:
		b.emit(token.MAP, 3)
		b.expr(e.Key)
		b.expr(e.Value)
	case *ast.ChanType:
		b.emit(token.CHAN, 1+count(e.Arrow.IsValid()))
		b.add(Hash(e.Dir), 0)
		b.expr(e.Value)
	case *ast.FuncType:
		outer := b.enter()
		b.emit(token.FUNC, count(e.Func.IsValid()))
		b.signature(e)
		b.leave(outer)
	case *ast.StructType:
		b.members(token.STRUCT, e.Fields)
	case *ast.InterfaceType:
		b.members(token.INTERFACE, e.Methods)
	default:
		b.emit(absent, 0)
	}
}

func (b *builder) operator(op token.Token, operand ast.Expr) {
	b.emit(op, 1)
	b.expr(operand)
}

// selector keeps the selected name, unless it is a method's mention of itself.
func (b *builder) selector(e *ast.SelectorExpr) {
	uses := len(b.Uses)
	b.operator(token.PERIOD, e.X)
	_, plain := e.X.(*ast.Ident)
	if plain && len(b.Uses) > uses && b.Uses[uses].Declared == b.receiver && e.Sel.Name == b.self {
		b.emit(ownName, 1)
	} else {
		b.name(e.Sel)
	}
}

func (b *builder) call(e *ast.CallExpr) {
	b.emit(token.LPAREN, 2+count(e.Ellipsis.IsValid()))
	b.expr(e.Fun)
	start := b.mark()
	b.exprs(e.Args)
	if len(e.Args) >= tableArguments {
		b.table(start)
	}
}

// composite walks a literal of type t, which it may leave to the literal around it.
func (b *builder) composite(e *ast.CompositeLit, t ast.Expr) {
	start := b.mark()
	b.emit(token.LBRACE, 2)
	b.expr(e.Type)
	b.commas(len(e.Elts))
	var elementType ast.Expr
	switch t := t.(type) {
	case *ast.ArrayType:
		elementType = t.Elt
	case *ast.MapType:
		elementType = t.Value
	}
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			b.key(pair.Key, elementType != nil)
			element = pair.Value
		}
		if inner, ok := element.(*ast.CompositeLit); ok && inner.Type == nil {
			b.composite(inner, elementType)
		} else {
			b.expr(element)
		}
	}
	if len(e.Elts) > 0 {
		b.table(start)
	}
}

// key takes a bare name for a field, unless the literal is plainly a map or an array.
func (b *builder) key(e ast.Expr, indexed bool) {
	b.emit(token.COLON, 1)
	if id, ok := e.(*ast.Ident); ok && !indexed {
		b.name(id)
	} else {
		b.expr(e)
	}
}
