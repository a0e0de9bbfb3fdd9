package doclinks

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/mod/module"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/source"
)

// documented reports whether go doc would read the file.
func documented(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

// mayLink reports whether a comment in text may have a doc link, which is much
// cheaper to learn than its syntax.
func mayLink(text []byte) bool {
	block := false
	for line := range bytes.Lines(text) {
		block = block || bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("/*"))
		if open := bytes.LastIndexByte(line, '['); open >= 0 && (block || bytes.Contains(line[:open], []byte("//"))) && bracketsName(line) {
			return true
		}
		block = block && !bytes.Contains(line, []byte("*/"))
	}
	return false
}

// bracketsName reports whether a line has brackets, apart from any word, around
// what could be a name.
func bracketsName(line []byte) bool {
	parts := bytes.Split(line, []byte("["))
	for i, part := range parts[1:] {
		name, _, closed := bytes.Cut(part, []byte("]"))
		indexes := len(parts[i]) > 0 && unicode.IsLetter(rune(parts[i][len(parts[i])-1]))
		if closed && !indexes && !bytes.ContainsAny(name, " ,:") && bytes.ContainsFunc(name, func(r rune) bool { return r == '/' || unicode.IsUpper(r) }) {
			return true
		}
	}
	return false
}

// A goFile is a file whose doc comments are being checked.
type goFile struct {
	*packageIndex
	fset   *token.FileSet
	syntax *ast.File
	dir    string
	result *release.Result
}

func (l *packageIndex) check(f tree.File, result *release.Result) error {
	text, err := read(l.ctx, l.tree, f, source.MaxFileSize)
	if err != nil || !mayLink(text) {
		return err
	}
	g := &goFile{packageIndex: l, fset: token.NewFileSet(), dir: filepath.Dir(f.Abs), result: result}
	if g.syntax, err = parser.ParseFile(g.fset, f.Abs, text, parser.ParseComments|parser.SkipObjectResolution); err != nil {
		return finding.Problemf(f.Abs, 0, "cannot check its doc links: %s", strings.TrimPrefix(err.Error(), f.Abs+":"))
	}

	if ast.IsGenerated(g.syntax) {
		return nil
	}

	g.checkDoc(g.syntax.Doc, g.syntax.Name)
	for _, decl := range g.syntax.Decls {
		g.checkDecl(decl)
	}
	return nil
}

func (g *goFile) checkDecl(decl ast.Decl) {
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CommentGroup:
			g.checkDoc(n, decl)
		case *ast.BlockStmt, *ast.CompositeLit:
			return false
		case *ast.GenDecl:
			return n.Tok != token.IMPORT // whose comment may be C
		}
		return true
	})
}

func (g *goFile) checkDoc(doc *ast.CommentGroup, decl ast.Node) {
	text := doc.Text()
	if !strings.Contains(text, "[") {
		return
	}

	p := comment.Parser{LookupPackage: g.imported, LookupSym: func(_, name string) bool { return name != "" }}
	for _, l := range docLinks(p.Parse(text).Content) {
		written := "[" + string(l.Text[0].(comment.Plain)) + "]"
		if l.ImportPath == "" && l.Recv == "" && prose(l.Name, decl) {
			continue
		}
		if wrong := g.resolve(l); wrong != (fault{}) {
			g.result.Add(g.place(doc, written), "doc-link", "doc link "+written+": "+wrong.message, wrong.remedy)
		}
	}
}

// prose reports whether a word in brackets is probably not meant as a link:
// [OPTIONS] or [RFC1234], or a type parameter.
func prose(name string, decl ast.Node) bool {
	var params []string
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.FuncType:
			params = append(params, fieldNames(cmp.Or(n.TypeParams, &ast.FieldList{}))...)
		case *ast.TypeSpec:
			params = append(params, fieldNames(cmp.Or(n.TypeParams, &ast.FieldList{}))...)
		}
	}
	return name == strings.ToUpper(name) || slices.Contains(params, name)
}

func docLinks(blocks []comment.Block) []*comment.DocLink {
	var links []*comment.DocLink
	for _, block := range blocks {
		switch block := block.(type) {
		case *comment.List:
			for _, item := range block.Items {
				links = append(links, docLinks(item.Content)...)
			}
		case *comment.Paragraph:
			for _, text := range block.Text {
				if l, ok := text.(*comment.DocLink); ok && !slices.ContainsFunc(links, func(m *comment.DocLink) bool { return m.Text[0] == l.Text[0] }) {
					links = append(links, l)
				}
			}
		}
	}
	return links
}

// imported gives the path of the package that the file knows by name, and "" for its own.
func (g *goFile) imported(name string) (importPath string, ok bool) {
	for _, spec := range g.syntax.Imports {
		importPath, _ = strconv.Unquote(spec.Path.Value)
		unversioned, _, _ := module.SplitPathVersion(importPath)
		if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && strings.TrimPrefix(path.Base(unversioned), "go-") == name {
			return importPath, true
		}
	}
	return "", name == g.syntax.Name.Name
}

// resolve looks a link up.
func (g *goFile) resolve(l *comment.DocLink) fault {
	dir, name := g.dir, cmp.Or(l.ImportPath, g.syntax.Name.Name)
	if l.ImportPath != "" {
		var absent string
		if dir, absent = g.locate(g.dir, l.ImportPath); absent != "" {
			g.result.Warnings = append(g.result.Warnings, "doc links into "+absent+" are not checked: it is not on this machine")
		}
	}

	if dir == "" {
		return fault{}
	}

	switch pkg := g.packageIn(dir); {
	case len(pkg.files) == 0:
		return fault{message: "there is no package " + name, remedy: "fix the import path"}
	case l.Name == "" || pkg.has(l.Recv, l.Name):
		return fault{}
	}
	return fault{message: "package " + name + " has no " + strings.TrimPrefix(l.Recv+"."+l.Name, "."),
		remedy: "write [Name], [Type.Method] or [pkg.Name] for something that exists, or drop the brackets"}
}

// place finds where a comment first has the text.
func (g *goFile) place(doc *ast.CommentGroup, text string) finding.Place {
	c := doc.List[max(0, slices.IndexFunc(doc.List, func(c *ast.Comment) bool { return strings.Contains(c.Text, text) }))]
	before, _, _ := strings.Cut(c.Text, text)
	at := finding.At(g.fset, c.Pos())
	// The scanner has dropped carriage returns, so the offset alone would not do.
	if last := strings.LastIndexByte(before, '\n'); last >= 0 {
		at.Line, at.Column, before = at.Line+strings.Count(before, "\n"), 1, before[last+1:]
	}
	at.Column += len(before)
	return at
}
