package mutant

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (f *finder) isDroppable(stmt ast.Stmt) bool {
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return ok && !f.isHousekeeping(call, false) && !f.endsFunction(call)
	case *ast.DeferStmt:
		return !f.isHousekeeping(s.Call, true)
	case *ast.AssignStmt:
		discards := !slices.ContainsFunc(s.Lhs, func(x ast.Expr) bool { return f.text(x) != "_" })
		return s.Tok == token.ASSIGN && !discards && !f.onlyResizes(s)
	case *ast.BranchStmt:
		return s.Tok != token.GOTO && s.Tok != token.FALLTHROUGH && !f.isIdle(s)
	}
	return false
}

// endsFunction reports whether a call may be the panic without which a return would be missing.
func (f *finder) endsFunction(call *ast.CallExpr) bool {
	guard, ok := f.up(2).(*ast.IfStmt)
	return f.calleeName(call) == "panic" && (!ok || guard.Else != nil)
}

// isIdle reports whether a break or a continue leads where control would go without it.
func (f *finder) isIdle(s *ast.BranchStmt) bool {
	var inner ast.Node = s
	for i := 1; s.Label == nil; i++ {
		around := f.up(i)
		switch around.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return s.Tok == token.CONTINUE
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if s.Tok == token.BREAK {
				return true
			}
		}

		list := listOf(around)
		if listOf(inner) != nil && around == bodyOfClauses(f.up(i+1)) {
			list = nil // no clause runs after another
		}
		if len(list) > 0 && list[len(list)-1] != inner {
			return false
		}
		inner = around
	}
	return false
}

// bodyOfClauses gives the block of a switch or a select.
func bodyOfClauses(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.SwitchStmt:
		return n.Body
	case *ast.TypeSwitchStmt:
		return n.Body
	case *ast.SelectStmt:
		return n.Body
	}
	return nil
}

func (f *finder) drop(stmt ast.Stmt) {
	m := Mutant{Kind: Statement, Before: f.brief(stmt), toggle: guarded(stmt)}
	if f.hasLastUse(stmt) {
		m.Replacement = "if false { " + f.text(stmt) + " }"
	}
	f.add(stmt, m)
}

// results changes each value of a return. Beside an error, only the error matters.
func (f *finder) results(s *ast.ReturnStmt) {
	wanted := f.signature().Results()
	if len(s.Results) != wanted.Len() || len(s.Results) == 0 {
		return
	}

	last := len(s.Results) - 1
	if types.Identical(wanted.At(last).Type(), errorType) && !f.Info.Types[s.Results[last]].IsNil() {
		f.replaceResult(Error, s, last, "nil")
		return
	}
	for i, result := range s.Results {
		if other := f.otherResult(result, wanted.At(i).Type()); other != "" {
			f.replaceResult(Result, s, i, other)
		}
	}
}

var errorType = types.Universe.Lookup("error").Type()

func (f *finder) signature() *types.Signature {
	if decl, ok := f.function().(*ast.FuncDecl); ok {
		return f.Info.Defs[decl.Name].Type().(*types.Signature)
	}
	return f.Info.TypeOf(f.function().(*ast.FuncLit)).(*types.Signature)
}

// otherResult gives the zero value of a result, or true for false. It gives "" if the
// result is zero already, or has an operator to mutate instead.
func (f *finder) otherResult(result ast.Expr, t types.Type) string {
	known := f.Info.Types[result]
	literal, composite := result.(*ast.CompositeLit)
	if call, ok := result.(*ast.CallExpr); ok && f.Info.Types[call.Fun].IsType() {
		known = f.Info.Types[call.Args[0]] // as in []byte(nil)
	}
	if known.IsNil() || composite && literal.Elts == nil || precedence(result) <= token.EQL.Precedence() {
		return ""
	}

	zero := f.zeroOf(t, result.Pos())
	switch {
	case known.Value == nil || known.Value.ExactString() != zero:
		return zero
	case known.Value.Kind() == constant.Bool:
		return "true"
	}
	return ""
}

func (f *finder) replaceResult(kind Kind, s *ast.ReturnStmt, i int, other string) {
	if !f.isPredeclared(other, s.Pos()) {
		return
	}

	spell := func(text func(ast.Node) string, changed bool) string {
		var results []string
		for _, result := range s.Results {
			results = append(results, text(result))
		}
		if changed {
			results[i] = other
		}
		return "return " + strings.Join(results, ", ")
	}
	patched := spell(f.text, true)
	m := Mutant{Kind: kind, Before: spell(f.brief, false), After: spell(f.brief, true), Replacement: patched}
	if f.hasLastUse(s.Results[i]) {
		m.Replacement = "if false { " + f.text(s) + " }; " + patched
	}
	m.toggle = preceded(s, patched, f.file.Fset().Position(s.Pos()))
	f.add(s, m)
}
