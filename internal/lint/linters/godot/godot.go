// Package godot adapts github.com/tetafro/godot.
package godot

import (
	"cmp"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/tetafro/godot"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "godot", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds comments that do not end in a period.",
		URL:     "https://github.com/tetafro/godot",
		Maker:   rule.With(func() settings { return settings{Scope: "declarations", Period: true} }, build),
	})
}

type settings struct {
	Scope   string   `yaml:"scope"`
	Exclude []string `yaml:"exclude"`
	Period  bool     `yaml:"period"`
	Capital bool     `yaml:"capital"`
	// CheckAll is retired, and has no effect in golangci-lint either.
	CheckAll bool `yaml:"check-all"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	options := godot.Settings{Scope: cmp.Or(godot.Scope(s.Scope), godot.DeclScope), Exclude: s.Exclude, Period: s.Period, Capital: s.Capital}
	scopes := []godot.Scope{godot.DeclScope, godot.TopLevelScope, godot.NoInlineScope, godot.AllScope}
	if !slices.Contains(scopes, options.Scope) {
		return nil, fmt.Errorf("scope: %q is not one of %v", s.Scope, scopes)
	}
	for _, pattern := range s.Exclude {
		if _, err := regexp.Compile(pattern); err != nil {
			return nil, fmt.Errorf("exclude: %w", err)
		}
	}

	return adapt.One(adapt.New("godot", func(pass *analysis.Pass) error {
		return physical.OnDisk(pass, func(view *physical.View) error { return check(pass, view, options) })
	}))
}

func check(pass *analysis.Pass, view *physical.View, options godot.Settings) error {
	for _, file := range pass.Files {
		issues, err := godot.Run(file, view.Fset, options)
		if err != nil {
			return err
		}

		// The library leaves an empty issue where it has lost its place in a comment.
		issues = slices.DeleteFunc(issues, func(issue godot.Issue) bool { return issue.Message == "" })
		if err := report(pass, view, issues); err != nil {
			return err
		}
	}
	return nil
}

// report gives one finding for all the sentences of a line that lack a capital, as golangci-lint does.
func report(pass *analysis.Pass, view *physical.View, issues []godot.Issue) error {
	var found []analysis.Diagnostic
	for i, issue := range issues {
		pos, err := view.Pos(issue.Pos)
		if err != nil {
			return err
		}
		if i == 0 || issue.Pos.Line != issues[i-1].Pos.Line || issue.Message != issues[i-1].Message {
			found = append(found, analysis.Diagnostic{Pos: pos, Message: issue.Message, SuggestedFixes: []analysis.SuggestedFix{{Message: "correct the comment"}}})
		}
		fix := &found[len(found)-1].SuggestedFixes[0]
		fix.TextEdits = append(fix.TextEdits, edit(pos, issue))
	}

	for _, d := range found {
		pass.Report(d)
	}
	return nil
}

// edit takes from the corrected line the one character that changes, so that two
// fixes in a line do not overlap.
func edit(pos token.Pos, issue godot.Issue) analysis.TextEdit {
	char, size := utf8.DecodeRuneInString(issue.Replacement[issue.Pos.Column-1:])
	if char == '.' {
		size = 0
	}
	return analysis.TextEdit{Pos: pos, End: pos + token.Pos(size), NewText: []byte(string(char))}
}
