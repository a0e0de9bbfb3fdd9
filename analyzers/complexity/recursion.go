package complexity

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/qualitygate/qualitygate/analyzers/internal/cycle"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/source/lexical"
)

// A callGraph finds the functions of a package that lie on a cycle of calls. It
// explores only what the functions asked about can reach.
type callGraph struct {
	pkg *source.Package
	// inFile and inPackage give functions by name. Of build-tag twins, a call means
	// the one in its own file, or else the last, as it does for gocognit.
	inFile    map[*source.File]map[string]*caller
	inPackage map[string]map[string]*caller // by package clause
	callers   map[*ast.FuncDecl]*caller
	cycles    *cycle.Finder[*caller]
}

type caller struct {
	file *source.File
	decl *ast.FuncDecl
}

func (g *callGraph) recursive(fn function) bool {
	decl, ok := fn.node.(*ast.FuncDecl)
	if !ok {
		return false // a variable's literal that reached itself would not compile
	}
	if decl.Recv != nil {
		return callsOwnReceiver(decl)
	}

	if g.callers == nil {
		g.index()
	}
	return g.cycles.Component(g.callers[decl]).Cyclic
}

// callsOwnReceiver is all the recursion of a method that shows without types.
func callsOwnReceiver(method *ast.FuncDecl) bool {
	return slices.ContainsFunc(callees(method), func(callee ast.Expr) bool {
		selector, ok := callee.(*ast.SelectorExpr)
		if !ok || selector.Sel.Name != method.Name.Name {
			return false
		}
		x, ok := selector.X.(*ast.Ident)
		return ok && slices.ContainsFunc(method.Recv.List, func(receiver *ast.Field) bool {
			return len(receiver.Names) > 0 && receiver.Names[0].Name == x.Name
		})
	})
}

func (g *callGraph) index() {
	g.inFile = map[*source.File]map[string]*caller{}
	g.inPackage = map[string]map[string]*caller{}
	g.callers = map[*ast.FuncDecl]*caller{}
	g.cycles = cycle.NewFinder(g.calledBy)

	for _, file := range g.pkg.Files {
		clause := file.Syntax().Name.Name
		g.inFile[file] = map[string]*caller{}
		if g.inPackage[clause] == nil {
			g.inPackage[clause] = map[string]*caller{}
		}
		for _, decl := range file.Syntax().Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Recv != nil {
				continue
			}
			c := &caller{file: file, decl: fn}
			g.callers[fn], g.inFile[file][fn.Name.Name] = c, c
			if fn.Body != nil {
				g.inPackage[clause][fn.Name.Name] = c
			}
		}
	}
}

// calledBy gives the package's functions that c calls by a name which no local hides.
func (g *callGraph) calledBy(c *caller) []*caller {
	inFile, inPackage := g.inFile[c.file], g.inPackage[c.file.Syntax().Name.Name]
	targets := map[*ast.Ident]*caller{}
	for _, callee := range callees(c.decl) {
		if id, ok := callee.(*ast.Ident); ok {
			if target := cmp.Or(inFile[id.Name], inPackage[id.Name]); target != nil {
				targets[id] = target
			}
		}
	}
	if len(targets) == 0 {
		return nil
	}

	var called []*caller
	lexical.Free(c.decl, func(use lexical.Use) {
		if target := targets[use.Ident]; target != nil {
			called = append(called, target)
		}
	})
	return called
}

// callees gives what each call in fn calls, without parentheses and type arguments.
func callees(fn *ast.FuncDecl) []ast.Expr {
	var all []ast.Expr
	for n := range ast.Preorder(fn) {
		if call, ok := n.(*ast.CallExpr); ok {
			all = append(all, uninstantiated(call.Fun))
		}
	}
	return all
}

func uninstantiated(x ast.Expr) ast.Expr {
	switch x := ast.Unparen(x).(type) {
	case *ast.IndexExpr:
		return uninstantiated(x.X)
	case *ast.IndexListExpr:
		return uninstantiated(x.X)
	default:
		return x
	}
}
