package doccover

import (
	"go/ast"
	"go/token"
	"path"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// checkPackage looks for the package comment. A generator in the directory is
// not part of the package, and neither gives nor needs one.
func (c *checker) checkPackage(s syntaxrule.Scope, t *tally) {
	name := s.Package.Name()
	var first *source.File
	best := missing
	for _, file := range s.Package.Files {
		if file.Test || file.Standalone() || file.Syntax().Name.Name != name {
			continue
		}
		best = max(best, c.grade(file.Syntax().Doc, "Package", name, "Command", path.Base(s.Package.ImportPath)))
		if first == nil && s.Checks(file) {
			first = file
		}
	}
	if first == nil {
		return
	}
	if best == documented {
		t.pass()
		return
	}
	remedy := "say what it is for in a comment right above `package " + name + "`, in one of its files"
	t.fail(finding.Finding{Place: first.At(first.Syntax().Package), Metric: "package", Remedy: remedy},
		"package "+name, "package comment", best)
}

func (c *checker) checkFile(file *source.File, t *tally) {
	best := missing
	for _, group := range ownComments(file.Syntax()) {
		best = max(best, c.grade(group, "Package", file.Syntax().Name.Name, "File", file.Name()))
	}
	if best == documented {
		t.pass()
		return
	}
	remedy := "say what the file holds in a comment above its first declaration, followed by a blank line"
	t.fail(finding.Finding{Place: file.At(file.Syntax().Package), Metric: "file", Remedy: remedy},
		"file "+file.Name(), "file comment", best)
}

// ownComments gives the comments above a file's first declaration that belong
// neither to it, nor to an import, nor to cgo.
func ownComments(file *ast.File) []*ast.CommentGroup {
	groups := slices.Clone(file.Comments)
	drop := func(from, to token.Pos) {
		groups = slices.DeleteFunc(groups, func(g *ast.CommentGroup) bool { return from <= g.Pos() && g.Pos() <= to })
	}
	for _, decl := range file.Decls {
		imports, ok := decl.(*ast.GenDecl)
		if !ok || imports.Tok != token.IMPORT {
			drop(source.StartWithDoc(decl), file.FileEnd)
			break
		}
		from, to := imports.Pos(), imports.End()
		for _, spec := range imports.Specs {
			spec := spec.(*ast.ImportSpec)
			if spec.Path.Value == `"C"` {
				from = source.StartWithDoc(decl)
			}
			if spec.Comment != nil {
				to = max(to, spec.Comment.Pos())
			}
		}
		drop(from, to)
	}
	return groups
}
