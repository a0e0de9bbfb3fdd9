package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

func (f *finder) isConstant(expr ast.Expr) bool { return f.Info.Types[expr].Value != nil }

// isKnown is false for an expression whose type comes from C.
func (f *finder) isKnown(expr ast.Expr) bool {
	t := f.Info.TypeOf(expr)
	return t != nil && t.Underlying() != types.Typ[types.Invalid]
}

// is reports whether an expression has a basic type with one of some properties.
func (f *finder) is(expr ast.Expr, properties types.BasicInfo) bool {
	if !f.isKnown(expr) {
		return false
	}
	basic, ok := f.Info.TypeOf(expr).Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// isUntyped reports whether a number takes its type from its context. Info has only
// the type that it took.
func (f *finder) isUntyped(expr ast.Expr) bool {
	switch e := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		return f.isUntyped(e.X)
	case *ast.BinaryExpr:
		return f.isUntyped(e.X) && (e.Op == token.SHL || e.Op == token.SHR || f.isUntyped(e.Y))
	}
	if !f.isConstant(expr) {
		return false
	}
	basic, ok := f.evaluate(f.text(expr), expr.Pos()).Type.(*types.Basic)
	return ok && basic.Info()&types.IsUntyped != 0
}

// evaluate says what some code would be at pos. It has no Type if it is not valid there.
func (f *finder) evaluate(code string, pos token.Pos) types.TypeAndValue {
	result, _ := types.Eval(token.NewFileSet(), f.Types, pos, code)
	return result
}

// nameOf spells a type as it can be written at pos, or gives "" if it cannot.
func (f *finder) nameOf(t types.Type, pos token.Pos) string {
	name := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == f.Types {
			return ""
		}
		for _, spec := range f.file.Syntax().Imports {
			if spec.Name != nil && spec.Path.Value == strconv.Quote(pkg.Path()) {
				return spec.Name.Name
			}
		}
		return pkg.Name()
	})
	if meant := f.evaluate(name, pos); !meant.IsType() || !types.Identical(meant.Type, t) {
		return ""
	}
	return name
}

// zeroOf spells the zero value of a type, or gives "" if it has no short spelling at pos.
func (f *finder) zeroOf(t types.Type, pos token.Pos) string {
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		return ""
	}

	switch under := t.Underlying().(type) {
	case *types.Basic:
		const simple = types.IsBoolean | types.IsString | types.IsInteger | types.IsFloat
		return map[types.BasicInfo]string{types.IsBoolean: "false", types.IsString: `""`, types.IsInteger: "0", types.IsFloat: "0"}[under.Info()&simple]
	case *types.Struct, *types.Array:
		if name := f.nameOf(t, pos); name != "" {
			return name + "{}"
		}
		return ""
	}
	return "nil"
}

// isPredeclared is false if the code is a name such as nil, and that is declared anew at pos.
func (f *finder) isPredeclared(code string, pos token.Pos) bool {
	_, meant := f.Types.Scope().Innermost(pos).LookupParent(code, pos)
	return meant == types.Universe.Lookup(code)
}

// canRepeat reports whether an expression can be written twice, to the same effect and on one line.
func (f *finder) canRepeat(expr ast.Expr) bool {
	return !f.hasEffects(expr) && !strings.Contains(f.text(expr), "\n")
}

func (f *finder) hasEffects(expr ast.Expr) bool {
	for n := range ast.Preorder(expr) {
		if call, ok := n.(*ast.CallExpr); ok && !f.Info.Types[call.Fun].IsType() && f.calleeName(call) != "len" {
			return true
		}
		if unary, ok := n.(*ast.UnaryExpr); ok && unary.Op == token.ARROW {
			return true
		}
	}
	return false
}

// isInert reports whether only the value of an expression matters: it has no effect, and
// none of the panics that a test may expect.
func (f *finder) isInert(expr ast.Expr) bool {
	for n := range ast.Preorder(expr) {
		switch n.(type) {
		case *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.TypeAssertExpr:
			return false
		}
	}
	return !f.hasEffects(expr)
}

// A useIndex has the places where a file uses each of the names that must be used: its
// local variables, imports and labels.
type useIndex map[types.Object][]token.Pos

func (f *finder) indexUses() useIndex {
	index, assigned := useIndex{}, map[ast.Expr]bool{}
	for n := range ast.Preorder(f.file.Syntax()) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.RangeStmt:
			targets = []ast.Expr{n.Key, n.Value}
		case *ast.Ident:
			if object := f.Info.Uses[n]; !assigned[n] && f.mustBeUsed(object) {
				index[object] = append(index[object], n.Pos())
			}
		}
		for _, target := range targets {
			assigned[ast.Unparen(target)] = true
		}
	}
	return index
}

func (f *finder) mustBeUsed(object types.Object) bool {
	switch o := object.(type) {
	case *types.PkgName, *types.Label:
		return true
	case *types.Var:
		if o.Kind() == types.LocalVar {
			return true
		}
	}
	// It stands for its import if that has a dot.
	return object != nil && object.Pkg() != f.Types && f.Info.Scopes[f.file.Syntax()].Lookup(object.Name()) == object
}

// hasLastUse reports whether the file would no longer compile without a node, since a
// name would be left unused.
func (f *finder) hasLastUse(n ast.Node) bool {
	if f.uses == nil {
		f.uses = f.indexUses()
	}

	outside := func(pos token.Pos) bool { return pos < n.Pos() || pos >= n.End() }
	for inner := range ast.Preorder(n) {
		id, _ := inner.(*ast.Ident)
		if uses := f.uses[f.Info.Uses[id]]; uses != nil && outside(f.Info.Uses[id].Pos()) && !slices.ContainsFunc(uses, outside) {
			return true
		}
	}
	return false
}
