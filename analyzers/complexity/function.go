package complexity

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A function is what gets scores: a declared function, or an outermost function
// literal in a package-level variable.
type function struct {
	file   *source.File
	node   ast.Node
	symbol string
	docs   []*ast.CommentGroup
}

func functions(file *source.File) []function {
	var all []function
	for _, decl := range file.Syntax().Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			all = append(all, function{file, fn, source.FuncSymbol(fn), []*ast.CommentGroup{fn.Doc}})
			continue
		}
		group := decl.(*ast.GenDecl)
		for _, spec := range group.Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				all = append(all, literals(file, group, values)...)
			}
		}
	}
	return all
}

// literals names each literal by its variable and the keys that lead to it, as
// in root.RunE or handlers["get"]. Repeats of a name are numbered from #2.
func literals(file *source.File, decl *ast.GenDecl, spec *ast.ValueSpec) []function {
	var all []function
	seen := map[string]int{}
	for i, value := range spec.Values {
		variable := spec.Names[min(i, len(spec.Names)-1)].Name
		ast.PreorderStack(value, nil, func(n ast.Node, stack []ast.Node) bool {
			if _, ok := n.(*ast.FuncLit); !ok {
				return true
			}
			symbol := variable + keyPath(stack)
			if seen[symbol]++; seen[symbol] > 1 {
				symbol = fmt.Sprintf("%s#%d", symbol, seen[symbol])
			}
			all = append(all, function{file, n, symbol, []*ast.CommentGroup{decl.Doc, spec.Doc}})
			return false
		})
	}
	return all
}

func keyPath(stack []ast.Node) string {
	var path strings.Builder
	for _, n := range stack {
		pair, ok := n.(*ast.KeyValueExpr)
		if !ok {
			continue
		}
		switch key := pair.Key.(type) {
		case *ast.Ident:
			path.WriteString("." + key.Name)
		case *ast.SelectorExpr:
			path.WriteString("." + key.Sel.Name)
		case *ast.BasicLit:
			path.WriteString("[" + key.Value + "]")
		}
	}
	return path.String()
}

// ignoredBy reports whether the function carries the ignore directive of the
// named tool.
func (fn function) ignoredBy(tool string) bool {
	return slices.ContainsFunc(fn.docs, func(doc *ast.CommentGroup) bool {
		return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool {
			verb, ok := strings.CutPrefix(c.Text, "//"+tool+":")
			return ok && strings.TrimSpace(verb) == "ignore"
		})
	})
}
