package outline

import (
	"go/ast"
	"go/token"

	"github.com/qualitygate/qualitygate/internal/source"
)

// declaration walks a package-level declaration.
func (b *builder) declaration(d ast.Decl) {
	b.self, b.method, b.receiver, b.labels = "", false, None, nil
	start, outer := b.mark(), b.enter()
	if fn, ok := d.(*ast.FuncDecl); ok {
		b.Units[b.unit].Function = true
		b.function(fn)
	} else {
		d := d.(*ast.GenDecl)
		if len(d.Specs) == 1 {
			b.self = source.SpecNames(d.Specs[0])[0].Name
		}
		b.specs(d, b.ident)
		if d.Tok != token.TYPE {
			b.table(start)
		}
	}
	b.leave(outer)
}

func (b *builder) function(d *ast.FuncDecl) {
	start := b.mark()
	b.self, b.method = d.Name.Name, d.Recv != nil
	b.emit(token.FUNC, 2)
	if b.method {
		b.emit(token.LPAREN, 2)
		for _, f := range d.Recv.List {
			for _, id := range f.Names {
				b.receiver = int32(len(b.Uses))
				b.declare(id)
			}
			b.receiverType(f.Type)
		}
	}
	b.typeParams(d.Type.TypeParams)
	b.signature(d.Type)
	if d.Body == nil { // a header for assembly or a linked name
		b.data = start.data + b.tokens - start.tokens
		return
	}
	b.emit(token.LBRACE, 2)
	b.statements(d.Body.List)
}

// receiverType leaves out the type's name: a method that was pasted onto another
// type is a copy.
func (b *builder) receiverType(e ast.Expr) {
	switch e := e.(type) {
	case *ast.StarExpr:
		b.emit(token.MUL, 1)
		b.receiverType(e.X)
	case *ast.IndexExpr:
		b.emit(token.LBRACK, 3)
		b.declareAll([]ast.Expr{e.Index})
	case *ast.IndexListExpr:
		b.emit(token.LBRACK, 3)
		b.declareAll(e.Indices)
	default:
		b.emit(ownName, 1)
	}
}

// specs walks a const, var or type declaration, and hands its names to declare.
func (b *builder) specs(d *ast.GenDecl, declare func(*ast.Ident)) {
	b.emit(d.Tok, 1+2*count(d.Lparen.IsValid()))
	for _, spec := range d.Specs {
		if s, ok := spec.(*ast.ValueSpec); ok {
			b.emit(token.ASSIGN, count(s.Values != nil))
			b.expr(s.Type)
			b.exprs(s.Values)
			b.names(s.Names, declare)
		} else {
			s := spec.(*ast.TypeSpec)
			b.emit(token.TYPE, count(s.Assign.IsValid()))
			declare(s.Name)
			outer := b.enter()
			b.typeParams(s.TypeParams)
			b.expr(s.Type)
			b.leave(outer)
		}
	}
}

func (b *builder) names(names []*ast.Ident, record func(*ast.Ident)) {
	b.commas(len(names))
	for _, id := range names {
		record(id)
	}
}

// typeParams declares the names first, since constraints may mention any of them.
func (b *builder) typeParams(list *ast.FieldList) {
	if list != nil {
		b.paramNames(list)
		b.paramTypes(list)
	}
}

// signature declares the names last, since "url *url.URL" mentions a package.
func (b *builder) signature(t *ast.FuncType) {
	b.paramTypes(t.Params)
	if t.Results != nil {
		b.paramTypes(t.Results)
		b.paramNames(t.Results)
	}
	b.paramNames(t.Params)
}

func (b *builder) paramTypes(list *ast.FieldList) {
	b.emit(token.LPAREN, 2*count(list.Opening.IsValid()))
	b.commas(len(list.List))
	for _, f := range list.List {
		b.expr(f.Type)
	}
}

func (b *builder) paramNames(list *ast.FieldList) {
	for _, f := range list.List {
		b.names(f.Names, b.declare)
	}
}

// members walks the fields of a struct or the methods of an interface.
func (b *builder) members(keyword token.Token, list *ast.FieldList) {
	b.emit(keyword, 3)
	for _, f := range list.List {
		b.names(f.Names, b.name)
		b.expr(f.Type)
		if f.Tag != nil {
			b.literal(f.Tag.Value)
		}
	}
	b.emit(token.RBRACE, 0)
}

func count(present bool) int {
	if present {
		return 1
	}
	return 0
}
