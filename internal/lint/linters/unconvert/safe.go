package unconvert

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// safe reports whether the place where a conversion stands asks for its very type,
// or for none. It stands in for the library's safe mode, which prints to stdout.
func safe(info *types.Info, conversion inspector.Cursor) bool {
	is := func(want types.Type) bool { return types.Identical(info.TypeOf(conversion.Node().(ast.Expr)), want) }
	kind, i := conversion.ParentEdge()

	switch parent := conversion.Parent().Node().(type) {
	case *ast.AssignStmt:
		return parent.Tok == token.DEFINE || is(info.Types[parent.Lhs[i]].Type)
	case *ast.BinaryExpr:
		return parent.Op == token.SHL || parent.Op == token.SHR || types.Identical(info.TypeOf(parent.X), info.TypeOf(parent.Y))
	case *ast.CallExpr:
		signature, ok := info.TypeOf(parent.Fun).(*types.Signature)
		return kind == edge.CallExpr_Fun || !ok || is(parameter(signature, i, parent.Ellipsis.IsValid()))
	case *ast.ReturnStmt:
		return is(results(info, conversion).At(i).Type())
	default:
		return true
	}
}

// parameter gives the type that a call's argument i must have.
func parameter(signature *types.Signature, i int, spread bool) types.Type {
	last := signature.Params().Len() - 1
	if signature.Variadic() && !spread && i >= last {
		return signature.Params().At(last).Type().(*types.Slice).Elem()
	}
	return signature.Params().At(i).Type()
}

// results gives those of the innermost function around the cursor.
func results(info *types.Info, cursor inspector.Cursor) *types.Tuple {
	switch function := cursor.Node().(type) {
	case *ast.FuncDecl:
		return info.TypeOf(function.Name).(*types.Signature).Results()
	case *ast.FuncLit:
		return info.TypeOf(function).(*types.Signature).Results()
	default:
		return results(info, cursor.Parent())
	}
}
