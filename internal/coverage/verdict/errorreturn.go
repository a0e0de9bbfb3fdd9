package verdict

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
)

// An errorReturn is a block that does nothing but pass an error on:
//
//	if err != nil {
//		return nil, fmt.Errorf("reading %s: %w", path, err)
//	}
//
// It is known by its syntax alone, so that saved data can be checked without types.
type errorReturn struct {
	// outcome is the item for the condition being true, and statement the return.
	outcome, statement int
}

// untestedErrorReturns finds those whose condition the tests have reached, and
// never made true. In code that did not run at all, they are part of a larger gap.
func (f *File) untestedErrorReturns() []errorReturn {
	var found []errorReturn
	for i, it := range f.Items {
		ret, ok := it.Node.(*ast.ReturnStmt)
		if !ok || f.Status[i] != Missed || len(it.Via) != 1 {
			continue
		}

		outcome := it.Via[0]
		cond := guardOf(f.Items[it.Parent].Node, ret)
		if cond != f.Items[outcome].Node || f.Status[outcome] != Missed || f.Status[outcome+1] == Missed {
			continue
		}
		if err := comparedWithNil(cond); err != "" && passesOn(ret, err, f.signature(i)) {
			found = append(found, errorReturn{outcome, i})
		}
	}
	return found
}

// guardOf gives the condition of the if or the case whose whole body is ret, or nil.
func guardOf(parent ast.Node, ret ast.Stmt) ast.Expr {
	switch s := parent.(type) {
	case *ast.IfStmt:
		if slices.Equal(s.Body.List, []ast.Stmt{ret}) {
			return ast.Unparen(s.Cond)
		}
	case *ast.SwitchStmt:
		for _, stmt := range s.Body.List {
			if clause := stmt.(*ast.CaseClause); len(clause.List) == 1 && slices.Equal(clause.Body, []ast.Stmt{ret}) {
				return ast.Unparen(clause.List[0])
			}
		}
	}
	return nil
}

// comparedWithNil gives x for the condition "x != nil", where x is a variable or
// a field. It gives "" for any other condition.
func comparedWithNil(cond ast.Expr) string {
	b, ok := cond.(*ast.BinaryExpr)
	if !ok || b.Op != token.NEQ || types.ExprString(b.Y) != "nil" || !isVariable(b.X) {
		return ""
	}
	return types.ExprString(b.X)
}

// signature gives the type of the function that holds item i.
func (f *File) signature(i int) *ast.FuncType {
	for f.Items[i].Kind != item.Function {
		i = f.Items[i].Parent
	}
	if decl, ok := f.Items[i].Node.(*ast.FuncDecl); ok {
		return decl.Type
	}
	return f.Items[i].Node.(*ast.FuncLit).Type
}

// passesOn reports whether ret returns err as the function's error, and computes
// nothing else.
func passesOn(ret *ast.ReturnStmt, err string, fn *ast.FuncType) bool {
	if fn.Results.NumFields() == 0 {
		return false
	}
	result := fn.Results.List[len(fn.Results.List)-1]
	if types.ExprString(result.Type) != "error" {
		return false
	}
	if len(ret.Results) == 0 {
		return slices.ContainsFunc(result.Names, func(name *ast.Ident) bool { return name.Name == err })
	}

	last := len(ret.Results) - 1
	for _, value := range ret.Results[:last] {
		if !isZero(value) && !isVariable(value) {
			return false
		}
	}
	return types.ExprString(ret.Results[last]) == err || wraps(ret.Results[last], err)
}

var (
	errorName    = regexp.MustCompile(`(^|\.)err|Err(or)?$`)
	lastVerbWrap = regexp.MustCompile(`%w[^%]*$`)
)

// wraps reports whether e is a call of fmt.Errorf with err among plain arguments.
func wraps(e ast.Expr, err string) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok || types.ExprString(call.Fun) != "fmt.Errorf" {
		return false
	}

	var args []string
	for _, arg := range call.Args {
		if !isPlain(arg) {
			return false
		}
		args = append(args, types.ExprString(arg))
	}

	// In fmt.Errorf("%v is taken", owner), a new error is made of what is no error.
	// Without types, only its verb or its name can show that err is one.
	at := slices.Index(args, err)
	return at > 0 && (errorName.MatchString(err) || at == len(args)-1 && lastVerbWrap.MatchString(args[0]))
}

// isZero matches the literals of zero values, but for nil, which is an identifier.
func isZero(e ast.Expr) bool {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	text := types.ExprString(e)
	return slices.Contains([]string{"0", "0.0", `""`}, text) || strings.HasPrefix(text, "*new(")
}

// isVariable matches x and x.y.z. The identifier true is an answer, and so is not one.
func isVariable(e ast.Expr) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return isVariable(selector.X)
	}
	name, ok := e.(*ast.Ident)
	return ok && name.Name != "true"
}

// isPlain reports whether evaluating e calls nothing, receives nothing, and
// decides nothing.
func isPlain(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if types.ExprString(n.Fun) != "len" {
				return false
			}
		case *ast.FuncLit, *ast.UnaryExpr:
			return false
		}
	}
	return true
}
