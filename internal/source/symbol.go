package source

import (
	"go/ast"
	"go/token"
	"sort"
)

// Receiver gives the name of a method's type, and whether it takes a pointer.
// The name is "" for a function.
func Receiver(fn *ast.FuncDecl) (name string, pointer bool) {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return "", false
	}
	for n := range ast.Preorder(fn.Recv.List[0].Type) {
		switch n := n.(type) {
		case *ast.StarExpr:
			pointer = true
		case *ast.Ident:
			return n.Name, pointer
		}
	}
	return "", false
}

// FuncSymbol names a function as findings do: Name, T.M or (*T).M.
func FuncSymbol(fn *ast.FuncDecl) string {
	switch name, pointer := Receiver(fn); {
	case name == "":
		return fn.Name.Name
	case pointer:
		return "(*" + name + ")." + fn.Name.Name
	default:
		return name + "." + fn.Name.Name
	}
}

// SymbolAt names the package-level declaration that holds pos, its doc comment
// included, or gives "".
func SymbolAt(file *ast.File, pos token.Pos) string {
	i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
	if i == len(file.Decls) || pos < StartWithDoc(file.Decls[i]) {
		return ""
	}
	if fn, ok := file.Decls[i].(*ast.FuncDecl); ok {
		return FuncSymbol(fn)
	}
	specs := file.Decls[i].(*ast.GenDecl).Specs
	if j := sort.Search(len(specs), func(j int) bool { return specs[j].End() > pos }); j < len(specs) {
		if names := SpecNames(specs[j]); names != nil {
			return names[0].Name
		}
	}
	return ""
}

// StartWithDoc gives the start of a declaration's doc comment, or else of the node.
func StartWithDoc(n ast.Node) token.Pos {
	var doc *ast.CommentGroup
	switch n := n.(type) {
	case *ast.FuncDecl:
		doc = n.Doc
	case *ast.GenDecl:
		doc = n.Doc
	}
	if doc == nil {
		return n.Pos()
	}
	return doc.Pos()
}

// SpecNames gives the names that a spec declares. An import has none.
func SpecNames(spec ast.Spec) []*ast.Ident {
	switch s := spec.(type) {
	case *ast.TypeSpec:
		return []*ast.Ident{s.Name}
	case *ast.ValueSpec:
		return s.Names
	}
	return nil
}
