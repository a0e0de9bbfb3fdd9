package gofmt

import (
	"go/ast"
	"go/token"
	"slices"
)

// simplify makes the changes that the gofmt command's manual lists for -s, and
// drops empty groups such as "const ()", as that command does.
func simplify(file *ast.File) {
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool { return isEmptyGroup(file, decl) })

	// Literals go from the inside out, since an inner one needs its type until it is done.
	var literals []*ast.CompositeLit
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CompositeLit:
			literals = append(literals, node)
		case *ast.SliceExpr:
			simplifySlice(node)
		case *ast.RangeStmt:
			simplifyRange(node)
		}
	}
	for _, literal := range slices.Backward(literals) {
		simplifyLiteral(literal)
	}
}

func isEmptyGroup(file *ast.File, decl ast.Decl) bool {
	group, ok := decl.(*ast.GenDecl)
	if !ok || len(group.Specs) > 0 || group.Doc != nil {
		return false
	}
	return !slices.ContainsFunc(file.Comments, func(c *ast.CommentGroup) bool { return group.Pos() <= c.Pos() && c.End() <= group.End() })
}

// simplifyLiteral turns []T{T{}} into []T{{}}, and likewise for arrays and maps.
func simplifyLiteral(literal *ast.CompositeLit) {
	var keyType, valueType ast.Expr
	switch typ := literal.Type.(type) {
	case *ast.ArrayType:
		valueType = typ.Elt
	case *ast.MapType:
		keyType, valueType = typ.Key, typ.Value
	default:
		return
	}

	for i, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			pair.Key, pair.Value = elideType(pair.Key, keyType), elideType(pair.Value, valueType)
		} else {
			literal.Elts[i] = elideType(element, valueType)
		}
	}
}

// elideType gives {} for T{} where a T is expected, and for &T{} where a *T is.
func elideType(element, expected ast.Expr) ast.Expr {
	inner := element
	pointer, expectsPointer := expected.(*ast.StarExpr)
	if unary, ok := element.(*ast.UnaryExpr); ok && expectsPointer && unary.Op == token.AND {
		inner, expected = unary.X, pointer.X
	}

	literal, ok := inner.(*ast.CompositeLit)
	if !ok || !equal(literal.Type, expected) {
		return element
	}
	literal.Type = nil
	return literal
}

// simplifySlice turns s[a:len(s)] into s[a:]. Only a plain name is sure to have no side effects.
func simplifySlice(slice *ast.SliceExpr) {
	call, isCall := slice.High.(*ast.CallExpr)
	if _, isName := slice.X.(*ast.Ident); !isName || !isCall || slice.Slice3 {
		return
	}
	if isNamed(call.Fun, "len") && slices.EqualFunc(call.Args, []ast.Expr{slice.X}, equal) {
		slice.High = nil
	}
}

// simplifyRange drops blank variables from the end of "for k, v := range".
func simplifyRange(loop *ast.RangeStmt) {
	if isNamed(loop.Value, "_") {
		loop.Value = nil
	}
	if loop.Value == nil && isNamed(loop.Key, "_") {
		loop.Key = nil
	}
}

func isNamed(expr ast.Expr, name string) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && ident.Name == name
}
