package scope

import (
	"go/ast"
	"go/constant"
	"go/types"
)

// A cgoTaint takes the values from expressions that rest on a constant from C.
// go/types does not know such a constant, yet finds every comparison with it
// false, and that would put code that can run among the unbuilt.
type cgoTaint struct {
	info *types.Info
	// foreign reports whether a package, other than the one that was checked, may
	// give constants that rest on C. Nothing in export data says which they are.
	foreign func(*types.Package) bool
	derived map[types.Object]bool
}

func (d cgoTaint) spread(files []*ast.File) {
	for known := -1; known < len(d.derived); {
		known = len(d.derived)
		for _, f := range files {
			ast.PreorderStack(f, nil, func(n ast.Node, around []ast.Node) bool {
				if name, ok := n.(*ast.Ident); ok && d.unknown(d.info.Uses[name]) {
					d.forget(append(around, n))
				}
				return true
			})
		}
	}
}

func (d cgoTaint) unknown(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Const:
		return d.derived[obj] || obj.Val().Kind() == constant.Unknown || d.foreign(obj.Pkg())
	case *types.Builtin:
		return d.foreign(obj.Pkg())
	}
	return false
}

func (d cgoTaint) forget(nodes []ast.Node) {
	for _, n := range nodes {
		if e, ok := n.(ast.Expr); ok {
			delete(d.info.Types, e)
		} else if spec, ok := n.(*ast.ValueSpec); ok {
			for _, name := range spec.Names {
				d.derived[d.info.Defs[name]] = true
			}
		}
	}
}
