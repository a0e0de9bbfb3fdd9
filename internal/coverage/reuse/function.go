package reuse

import (
	"fmt"
	"go/ast"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Function is one that no other holds: a declared function, or a literal in the
// value of a variable.
type Function struct {
	// Name is unique in the file, and does not depend on positions.
	Name string
	Node ast.Node
	// Items index those of the file.
	Items []int
}

// Functions groups the items of a file by their outermost function. Items in no
// function, which are conditions in the value of a variable, come first under the name "".
func Functions(tree *ast.File, items []item.Item) []Function {
	functions := []Function{{}}
	seen := map[string]int{}
	for i, it := range items {
		if it.Parent != item.None {
			last := &functions[len(functions)-1]
			last.Items = append(last.Items, i)
			continue
		}
		if it.Kind != item.Function {
			functions[0].Items = append(functions[0].Items, i)
			continue
		}

		name := symbol(tree, it.Node)
		if seen[name]++; seen[name] > 1 {
			name += fmt.Sprint(" #", seen[name])
		}
		functions = append(functions, Function{name, it.Node, []int{i}})
	}
	return functions
}

func symbol(tree *ast.File, fn ast.Node) string {
	if decl, ok := fn.(*ast.FuncDecl); ok {
		return source.FuncSymbol(decl)
	}
	return "a function in " + source.SymbolAt(tree, fn.Pos())
}
