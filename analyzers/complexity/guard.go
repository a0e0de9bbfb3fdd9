package complexity

import (
	"go/ast"
	"go/token"
	"regexp"
)

// isErrorGuard matches an if statement that does nothing but leave on an error:
//
//	if [init;] err != nil { return ... }
func isErrorGuard(n *ast.IfStmt) bool {
	if n.Else != nil || len(n.Body.List) != 1 {
		return false
	}
	_, returns := n.Body.List[0].(*ast.ReturnStmt)
	return returns && testsError(n)
}

// testsError matches the condition `err != nil`.
func testsError(n *ast.IfStmt) bool {
	test, ok := n.Cond.(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && isNil(test.Y) && namesError(test.X)
}

func isNil(x ast.Expr) bool {
	id, ok := x.(*ast.Ident)
	return ok && id.Name == "nil"
}

// namesError matches err, closeErr, r.err and it.Err(). Without types, the name
// is all that tells an error from a pointer.
func namesError(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Ident:
		return errorName.MatchString(x.Name)
	case *ast.SelectorExpr:
		return errorName.MatchString(x.Sel.Name)
	case *ast.CallExpr:
		return len(x.Args) == 0 && namesError(x.Fun)
	}
	return false
}

var errorName = regexp.MustCompile(`^[a-z]?err([A-Z0-9].*)?$|(Err|Error)[0-9]*$`)
