// Package nolintlint checks //nolint comments.
//
// Whether a comment is needed depends on what the other linters found. So the analyzer
// reports every comment as unused, and the gate takes back those that are not.
package nolintlint

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// Name is that of the rule.
const Name = "nolintlint"

func init() {
	rule.Register(rule.Rule{
		Name: Name, Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds //nolint comments that are malformed, unused or unexplained.",
		URL:     "https://golangci-lint.run/docs/linters/configuration/#nolintlint",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	AllowUnused        bool     `yaml:"allow-unused"`
	AllowNoExplanation []string `yaml:"allow-no-explanation"`
	RequireExplanation bool     `yaml:"require-explanation"`
	RequireSpecific    bool     `yaml:"require-specific"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(adapt.New(Name, func(pass *analysis.Pass) error {
		for _, file := range pass.Files {
			for _, group := range file.Comments {
				for _, c := range group.List {
					if attempt.MatchString(c.Text) {
						s.check(comment{c, pass})
					}
				}
			}
		}
		return nil
	}))
}

var (
	attempt = regexp.MustCompile(`^//\s*nolint\b`)
	// wellFormed has the list of linters and the explanation as its groups.
	wellFormed = regexp.MustCompile(`^//\s*nolint(?::(\s*[\w-]+\s*(?:,\s*[\w-]+\s*)*))?\s*(//.*)?$`)
)

// A comment is meant to be a //nolint directive.
type comment struct {
	*ast.Comment
	pass *analysis.Pass
}

func (s settings) check(c comment) {
	body := strings.TrimLeft(c.Text[len("//"):], " \t")
	lead := "//"
	if c.Text != lead+body {
		c.report(fmt.Sprintf("should be written without leading space as `//%s`", body), c.replaceWith("//"+body))
		lead += " "
	}

	m := wellFormed.FindStringSubmatch(c.Text)
	if m == nil {
		verb, _, _ := strings.Cut(body, ":")
		verb, _, _ = strings.Cut(verb, "//")
		c.report(fmt.Sprintf("should match `%s%s[:<comma-separated-linters>] [// <explanation>]`", lead, strings.TrimSpace(verb)), nil)
		return
	}

	var linters []string
	if !strings.HasPrefix(m[1], "all") {
		linters = strings.Fields(strings.ReplaceAll(m[1], ",", " "))
	}
	if s.RequireSpecific && len(linters) == 0 {
		c.report(fmt.Sprintf("should mention specific linter such as `%snolint:my-linter`", lead), nil)
	}
	if s.needsExplanation(linters) && strings.TrimSpace(strings.TrimPrefix(m[2], "//")) == "" {
		c.report(fmt.Sprintf("should provide explanation such as `%s // this is why`", strings.TrimSpace(strings.TrimSuffix(c.Text, m[2]))), nil)
	}
	if !s.AllowUnused {
		c.reportUnused(linters)
	}
}

func (s settings) needsExplanation(linters []string) bool {
	needs := func(linter string) bool { return !slices.Contains(s.AllowNoExplanation, linter) }
	return s.RequireExplanation && (len(linters) == 0 || slices.ContainsFunc(linters, needs))
}

func (c comment) reportUnused(linters []string) {
	if len(linters) == 0 {
		c.report("is unused", c.replaceWith(""))
	}
	for _, linter := range linters {
		// The comment may be needed for its other linters.
		var fixes []analysis.SuggestedFix
		if len(linters) == 1 {
			fixes = c.replaceWith("")
		}
		c.report(fmt.Sprintf("is unused for linter %q", linter), fixes)
	}
}

func (c comment) report(fault string, fixes []analysis.SuggestedFix) {
	c.pass.Report(analysis.Diagnostic{Pos: c.Pos(), End: c.End(), Message: "directive `" + c.Text + "` " + fault, SuggestedFixes: fixes})
}

func (c comment) replaceWith(text string) []analysis.SuggestedFix {
	return []analysis.SuggestedFix{{Message: "fix the directive", TextEdits: []analysis.TextEdit{{Pos: c.Pos(), End: c.End(), NewText: []byte(text)}}}}
}
