package driver

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/qualitygate/qualitygate/internal/source"
)

// prune empties those functions of a dependency that can affect no fact that an
// importer sees. Generated clients are mostly such code: it is reached only
// through interfaces, and facts follow static calls alone.
//
// An importer can ask about exported functions, and about the exported methods
// of types that the package's API exposes. Their facts depend on the functions
// that they call, and so on. Names stand in for objects here, which can only
// keep too much.
func prune(files []*ast.File) {
	p := pruner{
		decls: map[string][]ast.Node{}, methods: map[string][]*ast.FuncDecl{}, defined: map[string]bool{},
		selected: map[string][]*ast.FuncDecl{}, kept: map[*ast.FuncDecl]bool{},
	}
	var funcs []*ast.FuncDecl
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				funcs = append(funcs, fn)
				p.indexFunc(fn)
			} else {
				p.indexGroup(decl.(*ast.GenDecl)) // the file has parsed
			}
		}
	}
	if slices.ContainsFunc(files, p.mayWrapPrintf) {
		return
	}
	for name := range p.decls {
		if token.IsExported(name) {
			p.expose(name)
		}
	}
	for len(p.pending) > 0 {
		fn := p.pending[0]
		p.pending = p.pending[1:]
		p.follow(fn)
	}
	for _, fn := range funcs {
		if !p.kept[fn] && fn.Body != nil {
			// An endless loop suits any signature.
			fn.Body = &ast.BlockStmt{Lbrace: fn.Body.Lbrace, Rbrace: fn.Body.Rbrace,
				List: []ast.Stmt{&ast.ForStmt{For: fn.Body.Lbrace, Body: &ast.BlockStmt{Lbrace: fn.Body.Lbrace, Rbrace: fn.Body.Rbrace}}}}
		}
	}
}

type pruner struct {
	// decls has the package-level declarations that are not yet exposed, and
	// methods the methods of each type that is not.
	decls   map[string][]ast.Node
	methods map[string][]*ast.FuncDecl
	// defined has the names of the types that are not aliases.
	defined map[string]bool
	// selected has the functions and methods whose name no kept body has used yet.
	selected map[string][]*ast.FuncDecl
	kept     map[*ast.FuncDecl]bool
	pending  []*ast.FuncDecl
}

func (p *pruner) indexFunc(fn *ast.FuncDecl) {
	name := fn.Name.Name
	p.selected[name] = append(p.selected[name], fn)
	if receiver, _ := source.Receiver(fn); receiver == "" {
		p.decls[name] = append(p.decls[name], fn)
	} else {
		p.methods[receiver] = append(p.methods[receiver], fn)
	}
}

func (p *pruner) indexGroup(d *ast.GenDecl) {
	var valued ast.Spec // a constant without a value repeats the last that has one
	for _, spec := range d.Specs {
		switch s := spec.(type) {
		case *ast.TypeSpec:
			p.indexType(s)
		case *ast.ValueSpec:
			if s.Values != nil || d.Tok == token.VAR {
				valued = s
			}
			for _, name := range s.Names {
				p.decls[name.Name] = append(p.decls[name.Name], cmp.Or(valued, spec))
			}
		}
	}
}

func (p *pruner) indexType(s *ast.TypeSpec) {
	p.decls[s.Name.Name] = append(p.decls[s.Name.Name], s)
	if !s.Assign.IsValid() {
		p.defined[s.Name.Name] = true
		return
	}
	// A method can be declared on an alias, so its target exposes it too.
	for n := range ast.Preorder(s.Type) {
		if target, ok := n.(*ast.Ident); ok {
			p.decls[target.Name] = append(p.decls[target.Name], s.Name)
		}
	}
}

// mayWrapPrintf reports whether the file has an interface method or a function
// literal that takes ...any. Vet's printf learns what those wrap from
// assignments in any function, so then none can be spared.
func (p *pruner) mayWrapPrintf(file *ast.File) bool {
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.FuncLit:
			if p.takesAny(n.Type) {
				return true
			}
		case *ast.InterfaceType:
			if slices.ContainsFunc(n.Methods.List, p.methodTakesAny) {
				return true
			}
		}
	}
	return false
}

func (p *pruner) methodTakesAny(m *ast.Field) bool {
	signature, ok := m.Type.(*ast.FuncType)
	return ok && p.takesAny(signature)
}

func (p *pruner) takesAny(signature *ast.FuncType) bool {
	params := signature.Params.List
	if len(params) == 0 {
		return false
	}
	rest, ok := params[len(params)-1].Type.(*ast.Ellipsis)
	if !ok {
		return false
	}
	switch t := ast.Unparen(rest.Elt).(type) {
	case *ast.Ident:
		return t.Name == "any" || !p.defined[t.Name] && types.Universe.Lookup(t.Name) == nil
	case *ast.InterfaceType, *ast.SelectorExpr: // the second may be an alias
		return true
	}
	return false
}

// expose marks a name as one that the API may mention, and so all that its
// declaration mentions outside of function bodies.
func (p *pruner) expose(name string) {
	decls, methods := p.decls[name], p.methods[name]
	delete(p.decls, name)
	delete(p.methods, name)
	for _, m := range methods {
		decls = append(decls, m)
	}
	for _, decl := range decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if fn.Name.IsExported() {
				p.keep(fn)
			}
			decl = fn.Type
		}
		ast.Inspect(decl, func(n ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok {
				p.expose(id.Name)
			}
			_, isBody := n.(*ast.BlockStmt)
			return !isBody
		})
	}
}

func (p *pruner) keep(fn *ast.FuncDecl) {
	if !p.kept[fn] && fn.Body != nil {
		p.kept[fn] = true
		p.pending = append(p.pending, fn)
	}
}

// follow keeps whatever a kept function may call.
func (p *pruner) follow(fn *ast.FuncDecl) {
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			for _, callee := range p.selected[id.Name] {
				p.keep(callee)
			}
			delete(p.selected, id.Name)
		}
		return true
	})
}
