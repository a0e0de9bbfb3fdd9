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
	if i == len(file.Decls) {
		return ""
	}
	switch d := file.Decls[i].(type) {
	case *ast.FuncDecl:
		if reaches(d, d.Doc, pos) {
			return FuncSymbol(d)
		}
	case *ast.GenDecl:
		j := sort.Search(len(d.Specs), func(j int) bool { return d.Specs[j].End() > pos })
		if j < len(d.Specs) && reaches(d, d.Doc, pos) {
			return specSymbol(d.Specs[j])
		}
	}
	return ""
}

func reaches(d ast.Decl, doc *ast.CommentGroup, pos token.Pos) bool {
	return d.Pos() <= pos || doc != nil && doc.Pos() <= pos
}

func specSymbol(spec ast.Spec) string {
	switch s := spec.(type) {
	case *ast.TypeSpec:
		return s.Name.Name
	case *ast.ValueSpec:
		return s.Names[0].Name
	}
	return ""
}

// Pos turns a line and column of the file into a position in its syntax.
func (f *File) Pos(line, column int) token.Pos {
	tf := f.Fset().File(f.Syntax().FileStart)
	start := tf.LineStart(min(max(line, 1), max(tf.LineCount(), 1)))
	return min(start+token.Pos(max(column, 1)-1), f.Syntax().FileEnd)
}
