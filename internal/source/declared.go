package source

import "go/ast"

// A Declared is one package-level name, or a method.
type Declared struct {
	// Symbol is Name, T.M or (*T).M.
	Symbol string
	Name   *ast.Ident
	// Node is the function or the spec.
	Node ast.Node
}

// Declarations lists what a file declares, in source order.
func Declarations(file *ast.File) []Declared {
	var all []Declared
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			all = append(all, Declared{FuncSymbol(d), d.Name, d})
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				for _, name := range SpecNames(spec) {
					all = append(all, Declared{name.Name, name, spec})
				}
			}
		}
	}
	return all
}
