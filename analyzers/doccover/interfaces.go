package doccover

import (
	"go/ast"
	"sync"

	"github.com/qualitygate/qualitygate/internal/source"
)

// implements reports whether n is a method with the name and signature of one that
// an interface of the module, or of its peers, declares.
func (c *checker) implements(n name) bool {
	if n.kind != "method" {
		return false
	}
	peers := n.file.Package.Module.Peers()
	once, _ := c.interfaces.LoadOrStore(peers[0], sync.OnceValue(func() map[string]bool { return interfaceMethods(peers) }))
	return once.(func() map[string]bool)()[spell(n.ident, n.signature)]
}

// interfaceMethods spells the methods of the named interfaces outside of tests.
func interfaceMethods(modules []*source.Module) map[string]bool {
	methods := map[string]bool{}
	for _, m := range modules {
		for _, file := range source.Files(m.Packages) {
			if !file.Test {
				addInterfaceMethods(methods, file.Syntax())
			}
		}
	}
	return methods
}

func addInterfaceMethods(methods map[string]bool, file *ast.File) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl, *ast.TypeSpec:
			return true
		case *ast.InterfaceType:
			for _, field := range n.Methods.List {
				if signature, ok := field.Type.(*ast.FuncType); ok && len(field.Names) > 0 {
					methods[spell(field.Names[0], signature)] = true
				}
			}
		}
		return false
	})
}
