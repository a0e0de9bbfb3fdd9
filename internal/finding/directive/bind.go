package directive

import (
	"bytes"
	"go/ast"
	"go/token"
	"sort"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A target is syntax that a directive can bind to.
type target struct {
	ast.Node
	parent *target
	// children are the nearest targets inside this one, in source order.
	children []*target
}

// A binder finds targets by position, in time logarithmic in the file's size.
type binder struct {
	file *source.File
	root *target
}

func newBinder(f *source.File) binder {
	root := &target{Node: f.Syntax()}
	innermost := []*target{root} // by depth in the syntax
	ast.PreorderStack(f.Syntax(), nil, func(n ast.Node, stack []ast.Node) bool {
		t := innermost[len(stack)]
		if len(stack) > 0 && bindable(n, stack[len(stack)-1]) {
			t = &target{Node: n, parent: t}
			t.parent.children = append(t.parent.children, t)
		}
		innermost = append(innermost[:len(stack)+1], t)
		return true
	})
	return binder{f, root}
}

func bindable(n, parent ast.Node) bool {
	switch p := parent.(type) {
	case *ast.BlockStmt:
		return true
	case *ast.CaseClause, *ast.CommClause:
		_, isStmt := n.(ast.Stmt)
		return isStmt
	case *ast.IfStmt:
		return n == p.Else
	case *ast.CompositeLit:
		return n != p.Type
	case *ast.GenDecl:
		_, isSpec := n.(ast.Spec)
		return isSpec && p.Lparen.IsValid()
	case *ast.FieldList:
		return true
	}
	_, isDecl := n.(ast.Decl)
	_, inFile := parent.(*ast.File)
	return isDecl && inFile
}

// bind makes a directive for the comment, with its place and its node.
func (b binder) bind(c *ast.Comment) *Directive {
	syntax := b.file.Syntax()
	d := &Directive{Place: b.file.At(c.Pos()), Source: b.file}
	start, end := syntax.FileStart, syntax.FileEnd
	switch lineStart := c.Pos() - token.Pos(d.Column-1); {
	case c.Pos() < syntax.Package:
		d.Node = syntax
	case lineStart <= syntax.Package:
		d.Node, start, end = syntax.Name, syntax.Package, syntax.Name.End()
	default:
		before := b.file.Text()[lineStart-syntax.FileStart : c.Pos()-syntax.FileStart]
		t := b.following(c.Pos())
		if len(bytes.TrimSpace(before)) > 0 {
			t = b.trailed(lineStart, c.Pos())
		}
		if t == nil {
			return d
		}
		d.Node, start, end = t.Node, min(source.StartWithDoc(t.Node), c.Pos()), max(t.End(), c.End())
	}
	d.start, d.end = b.file.At(start), b.file.At(end)
	return d
}

// around gives the innermost target that holds pos, and the index of its first
// child that comes after pos.
func (b binder) around(pos token.Pos) (*target, int) {
	for t := b.root; ; {
		i := sort.Search(len(t.children), func(i int) bool { return t.children[i].End() > pos })
		if i == len(t.children) || t.children[i].Pos() > pos {
			return t, i
		}
		t = t.children[i]
	}
}

// following gives the target that a comment on a line of its own precedes.
func (b binder) following(pos token.Pos) *target {
	t, i := b.around(pos)
	if i == len(t.children) {
		return nil
	}
	return t.children[i]
}

// trailed gives the target of a comment that ends a line of code: the outermost
// that begins on the line, else one that ends on it, else the one around it.
func (b binder) trailed(lineStart, pos token.Pos) *target {
	t, i := b.around(pos)
	if t != b.root && t.Pos() >= lineStart {
		for t.parent != b.root && t.parent.Pos() >= lineStart {
			t = t.parent
		}
		return t
	}
	if i > 0 && t.children[i-1].End() > lineStart && !inSignature(t.children[i-1]) {
		return t.children[i-1]
	}
	if t == b.root {
		return nil
	}
	return t
}

// inSignature reports whether t is a parameter or result. A comment after the
// last line of a signature is about the function.
func inSignature(t *target) bool {
	_, isField := t.Node.(*ast.Field)
	_, inFunc := t.parent.Node.(*ast.FuncDecl)
	return isField && inFunc
}
