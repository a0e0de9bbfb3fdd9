package bundle

import (
	"fmt"
	"go/ast"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/lint"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A lintComment is a //lint:ignore or //lint:file-ignore, which staticcheck's
// analyzers leave to its command.
type lintComment struct {
	Command   string
	Arguments []string
	// Place is that of the comment, and Target that of the code which it is about.
	Place, Target finding.Place
}

// lintCommentsCheck finds the comments. They are applied to cached findings, so
// that no rule's entry depends on which other rules run.
var lintCommentsCheck = &driver.Check{
	Key: cache.NewHash("lint comments").Sum(), Typed: true,
	Collect: func(pass *analysis.Pass, _ []driver.Output) any {
		marked := slices.DeleteFunc(slices.Clone(pass.Files), lacksLintComment)
		if len(marked) == 0 {
			return nil
		}

		files := newPlacer(pass)
		var comments []lintComment
		for _, d := range lint.ParseDirectives(marked, pass.Fset) {
			if d.Command == "ignore" || d.Command == "file-ignore" {
				comments = append(comments, lintComment{d.Command, d.Arguments, files.place(d.Directive.Pos()), files.place(d.Node.Pos())})
			}
		}
		return comments
	},
}

func lacksLintComment(f *ast.File) bool {
	return !slices.ContainsFunc(f.Comments, func(g *ast.CommentGroup) bool {
		return slices.ContainsFunc(g.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//lint:") })
	})
}

// applyLintComments marks what the comments take out. If the package is sound, it
// also reports those that lack a reason or match nothing.
func (o *Outcome) applyLintComments(comments []lintComment, sound bool) {
	var faults []Diagnostic
	for _, c := range comments {
		fault := finding.Finding{Rule: rule.Suppression, Metric: "lint", Place: c.Place}
		switch {
		case len(c.Arguments) < 2:
			fault.Message = fmt.Sprintf("//lint:%s needs its checks and a reason", c.Command)
		case o.ignore(c) || c.Command == "file-ignore" || !o.shouldMatch(c):
			continue
		default:
			fault.Message, fault.Remedy = fmt.Sprintf("//lint:ignore %s has nothing to suppress", c.Arguments[0]), "remove it"
		}
		faults = append(faults, Diagnostic{Finding: fault})
	}

	if sound {
		o.Diagnostics = append(o.Diagnostics, faults...)
	}
}

func (c lintComment) checks() []string { return strings.Split(strings.ToUpper(c.Arguments[0]), ",") }

// ignore marks the diagnostics that c takes out. U1000 reads the comments itself.
func (o *Outcome) ignore(c lintComment) (matched bool) {
	for i, d := range o.Diagnostics {
		if d.File != c.Target.File || c.Command == "ignore" && d.Line != c.Target.Line {
			continue
		}
		if r, _ := rule.Lookup(d.Rule); r.Lint == nil || r.Name == "U1000" {
			continue
		}
		// A malformed pattern matches nothing.
		if slices.ContainsFunc(c.checks(), func(pattern string) bool { ok, _ := path.Match(pattern, d.Rule); return ok }) {
			o.Diagnostics[i].Ignored, matched = true, true
		}
	}
	return matched
}

// shouldMatch reports whether c names a check that ran. What is unused depends
// on the build, so staticcheck lets a comment for U1000 match nothing.
func (o *Outcome) shouldMatch(c lintComment) bool {
	for _, check := range c.checks() {
		if check == "U1000" {
			return false
		}
		if o.Ran[check] {
			return true
		}
	}
	return false
}
