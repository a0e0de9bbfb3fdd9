package doccover

import (
	"go/ast"
	"go/token"
	"sort"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A name is something exported that needs a comment.
type name struct {
	file   *source.File
	ident  *ast.Ident
	kind   string
	metric string
	symbol string
	// owner is the type of a method or field.
	owner string
	// signature is set for a method.
	signature *ast.FuncType
	// doc is above the name, group above its const, var or type keyword, and
	// trailing at the end of its line.
	doc, group, trailing *ast.CommentGroup
}

// A key is shared by the build-tag twins of a name.
type key struct{ owner, name string }

func (n name) key() key { return key{n.owner, n.ident.Name} }

func (c *checker) checkNames(s syntaxrule.Scope, t *tally) {
	var names []name
	for _, file := range s.Package.Files {
		if !file.Test && file.Syntax().Name.Name != "main" {
			names = c.appendNames(names, file)
		}
	}
	best := make(map[key]quality, len(names))
	own := make([]quality, len(names))
	for i, n := range names {
		own[i] = c.gradeName(n)
		best[n.key()] = max(best[n.key()], own[i])
	}
	for i, n := range names {
		switch {
		case !s.Checks(n.file):
		case best[n.key()] == documented:
			t.pass()
		case standardMethod(n, best), c.SkipImplementations && c.implements(n):
		default:
			remedy := "say in a comment above it what its name does not"
			t.fail(finding.Finding{Place: n.file.At(n.ident.Pos()), Symbol: n.symbol, Metric: n.metric, Remedy: remedy},
				"exported "+n.kind+" "+n.symbol, "doc comment", own[i])
		}
	}
}

func (c *checker) gradeName(n name) quality {
	best := missing
	for _, comment := range []*ast.CommentGroup{n.doc, n.group} {
		if comment != nil && best != documented {
			best = max(best, c.grade(comment, n.symbol, n.ident.Name))
		}
	}
	if n.trailing != nil {
		best = max(best, c.gradeTrailing(n.trailing, n.ident.Name))
	}
	return best
}

func (c *checker) appendNames(names []name, file *source.File) []name {
	for _, decl := range file.Syntax().Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			names = appendFunction(names, file, fn)
			continue
		}
		group := decl.(*ast.GenDecl)
		for _, spec := range group.Specs {
			names = c.appendSpec(names, file, group, spec)
		}
	}
	return names
}

func appendFunction(names []name, file *source.File, fn *ast.FuncDecl) []name {
	owner, _ := source.Receiver(fn)
	if !fn.Name.IsExported() || owner != "" && !token.IsExported(owner) {
		return names
	}
	n := name{file: file, ident: fn.Name, kind: "function", metric: "name", symbol: source.FuncSymbol(fn),
		doc: fn.Doc, trailing: trailing(file, fn)}
	if owner != "" {
		n.kind, n.owner, n.signature = "method", owner, fn.Type
	}
	return append(names, n)
}

// trailing gives the comment after a function that is written on one line.
func trailing(file *source.File, fn *ast.FuncDecl) *ast.CommentGroup {
	groups := file.Syntax().Comments
	i := sort.Search(len(groups), func(i int) bool { return groups[i].Pos() >= fn.End() })
	if i == len(groups) || file.At(groups[i].Pos()).Line != file.At(fn.Pos()).Line {
		return nil
	}
	return groups[i]
}

func (c *checker) appendSpec(names []name, file *source.File, decl *ast.GenDecl, spec ast.Spec) []name {
	add := func(id *ast.Ident, kind string, doc, line *ast.CommentGroup) {
		if id.IsExported() {
			names = append(names, name{file: file, ident: id, kind: kind, metric: "name", symbol: id.Name,
				doc: doc, group: decl.Doc, trailing: line})
		}
	}
	switch s := spec.(type) {
	case *ast.ValueSpec:
		kind := "variable"
		if decl.Tok == token.CONST {
			kind = "constant"
		}
		for _, id := range s.Names {
			add(id, kind, s.Doc, s.Comment)
		}
	case *ast.TypeSpec:
		add(s.Name, "type", s.Doc, s.Comment)
		if c.Members && s.Name.IsExported() {
			names = appendMembers(names, file, s.Name.Name, s.Type)
		}
	}
	return names
}

// appendMembers adds the fields or methods that a type spells out. What it
// embeds is documented where that is declared.
func appendMembers(names []name, file *source.File, owner string, typ ast.Expr) []name {
	var fields []*ast.Field
	kind := "field"
	switch t := typ.(type) {
	case *ast.StructType:
		fields = t.Fields.List
	case *ast.InterfaceType:
		fields, kind = t.Methods.List, "interface method"
	}
	for _, field := range fields {
		for _, id := range field.Names {
			if !id.IsExported() {
				continue
			}
			n := name{file: file, ident: id, kind: kind, metric: "member", symbol: owner + "." + id.Name, owner: owner,
				doc: field.Doc, trailing: field.Comment}
			if kind != "field" {
				n.signature, _ = field.Type.(*ast.FuncType)
			}
			names = appendMembers(append(names, n), file, n.symbol, field.Type)
		}
	}
	return names
}
