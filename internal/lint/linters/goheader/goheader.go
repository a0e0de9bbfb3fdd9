// Package goheader checks the first comment of each file against a template.
package goheader

import (
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

func init() {
	maker := rule.With(func() settings { return settings{Year: time.Now().Year()} }, build)
	maker.Reads = func(s any, env rule.Env) []string { return s.(*settings).templateFile(env) }
	rule.Register(rule.Rule{
		Name: "goheader", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Checks that each file begins with a header such as a licence.",
		URL:     "https://golangci-lint.run/docs/linters/configuration/#goheader",
		Maker:   maker,
	})
}

type settings struct {
	Template     string `yaml:"template"`
	TemplatePath string `yaml:"template-path"`
	Values       struct {
		Const  map[string]string `yaml:"const"`
		Regexp map[string]string `yaml:"regexp"`
	} `yaml:"values"`
	// Year is here to be part of the cache key.
	Year int `yaml:"-"`
}

// templateFile gives the path of the file with the template, if one is used.
func (s settings) templateFile(env rule.Env) []string {
	if s.Template != "" || s.TemplatePath == "" {
		return nil
	}
	path := strings.NewReplacer("${base-path}", env.Base, "${config-path}", env.ConfigDir).Replace(s.TemplatePath)
	if !filepath.IsAbs(path) {
		path = filepath.Join(env.Base, path)
	}
	return []string{path}
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	for _, path := range s.templateFile(env) {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("template-path: %w", err)
		}
		s.Template = strings.TrimSpace(strings.NewReplacer("\r\n", "\n", bom.Mark, "").Replace(string(text)))
	}
	current, err := s.compile(s.Year)
	if err != nil {
		return nil, err
	}

	return adapt.One(adapt.New("goheader", func(pass *analysis.Pass) error {
		if s.Template == "" {
			return nil
		}
		for _, file := range pass.Files {
			t, err := s.templateFor(pass.Fset.File(file.FileStart).Name(), current)
			if err != nil {
				return err
			}
			check(pass, file, t)
		}
		return nil
	}))
}

func check(pass *analysis.Pass, file *ast.File, t *template) {
	var group *ast.CommentGroup
	var text string
	if len(file.Comments) > 0 && file.Comments[0].Pos() < file.Package {
		group = file.Comments[0]
		text = headerText(group)
		// golangci-lint passes a file that begins with directives alone, such as //go:build.
		if text == "" && slices.ContainsFunc(group.List, isDirective) {
			return
		}
	}

	pos, message := file.FileStart, "Missed header for check"
	if text != "" {
		var offset int
		if offset, message = t.mismatch(text); message == "" {
			return
		}
		pos = place(pass, group, text, offset)
	}
	pass.Report(analysis.Diagnostic{Pos: pos, Message: message, SuggestedFixes: fix(file, group, t)})
}

func headerText(group *ast.CommentGroup) string {
	if first := group.List[0]; strings.HasPrefix(first.Text, "/*") {
		group = &ast.CommentGroup{List: []*ast.Comment{first}}
	}
	return strings.TrimSpace(group.Text())
}

// isDirective is true of a comment that go/ast leaves out of a group's text.
func isDirective(c *ast.Comment) bool {
	return strings.Trim(c.Text, "/* \t\n") != "" && (&ast.CommentGroup{List: []*ast.Comment{c}}).Text() == ""
}

// place gives the start of the line at which golangci-lint reports an offset in the
// header's text. It counts no directive above the text, and at most one empty line.
func place(pass *analysis.Pass, group *ast.CommentGroup, text string, offset int) token.Pos {
	file := pass.Fset.File(group.Pos())
	line := file.PositionFor(group.Pos(), false).Line + strings.Count(text[:offset], "\n")
	if first := group.List[0].Text; offset > 0 && (strings.HasPrefix(first, "/*\n") || first == "//") {
		line++
	}
	return file.LineStart(line)
}

// fix writes the header, unless the template has a pattern, for which no one text
// is right. It replaces no documentation and no directive.
func fix(file *ast.File, group *ast.CommentGroup, t *template) []analysis.SuggestedFix {
	text, ok := t.text()
	if !ok {
		return nil
	}
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, strings.TrimRight("// "+line, " "))
	}
	comment := strings.Join(lines, "\n")

	edit := analysis.TextEdit{Pos: file.Package, End: file.Package, NewText: []byte(comment + "\n\n")}
	if group != nil {
		edit.Pos, edit.End = group.Pos(), group.Pos()
		if group != file.Doc && !slices.ContainsFunc(group.List, isDirective) {
			edit.End, edit.NewText = group.End(), []byte(comment)
		}
	}
	return []analysis.SuggestedFix{{Message: "write the header", TextEdits: []analysis.TextEdit{edit}}}
}
