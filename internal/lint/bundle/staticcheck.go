package bundle

import (
	"errors"
	"fmt"
	"go/ast"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/config"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// Staticcheck's analyzers leave their checks list and their ignore comments to
// its command, so this file does what that command does.

func init() {
	// The library's default is "all". A list that says "inherit" must get less.
	for _, r := range rule.Rules() {
		if r.Lint != nil && r.Lint.NonDefault {
			config.DefaultConfig.Checks = append(config.DefaultConfig.Checks, "-"+r.Name)
		}
	}
}

// Configured drops the rules that staticcheck.conf, or its absence, turns off
// for a directory, except for the forced ones. It also spells out the rest of
// that configuration, for cache keys.
func Configured(rules []rule.Rule, forced []string, dir string) (enabled []rule.Rule, settings string, err error) {
	if !slices.ContainsFunc(rules, func(r rule.Rule) bool { return r.Lint != nil }) {
		return rules, "", nil
	}
	conf, err := config.Load(dir)
	if bad, ok := errors.AsType[config.ParseError](err); ok {
		return nil, "", finding.Problemf(bad.Filename, bad.Position.Line, "%s", bad.Message)
	} else if err != nil {
		return nil, "", fmt.Errorf("a %s at or above %s is not valid: %w", config.ConfigName, dir, err)
	}
	return slices.DeleteFunc(slices.Clone(rules), func(r rule.Rule) bool {
		on, _ := r.Listed(conf.Checks)
		return r.Lint != nil && !slices.Contains(forced, r.Name) && !on
	}), conf.String(), nil
}

// applyLintDirectives marks what //lint:ignore and //lint:file-ignore take out,
// and reports those that lack a reason or match nothing.
func applyLintDirectives(pass *analysis.Pass, files placer, rules []rule.Rule, outcome Outcome) Outcome {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r rule.Rule) bool { return r.Lint == nil })
	if len(rules) == 0 {
		return outcome
	}
	var faults Outcome
	for _, d := range lint.ParseDirectives(slices.DeleteFunc(slices.Clone(pass.Files), lacksLintComment), pass.Fset) {
		fault := finding.Finding{Rule: rule.Suppression, Metric: "lint", Place: files.place(d.Directive.Pos())}
		switch {
		case d.Command != "ignore" && d.Command != "file-ignore":
			continue
		case len(d.Arguments) < 2:
			fault.Message = fmt.Sprintf("//lint:%s needs its checks and a reason", d.Command)
		case ignore(d, files.place(d.Node.Pos()), outcome) || d.Command == "file-ignore" || !shouldMatch(d, rules):
			continue
		default:
			fault.Message, fault.Remedy = fmt.Sprintf("//lint:ignore %s has nothing to suppress", d.Arguments[0]), "remove it"
		}
		faults = append(faults, Diagnostic{Finding: fault})
	}
	return append(outcome, faults...)
}

func lacksLintComment(f *ast.File) bool {
	return !slices.ContainsFunc(f.Comments, func(g *ast.CommentGroup) bool {
		return slices.ContainsFunc(g.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//lint:") })
	})
}

func checksOf(d lint.Directive) []string { return strings.Split(strings.ToUpper(d.Arguments[0]), ",") }

// ignore marks the diagnostics that d, which is bound at a place, takes out.
// U1000 reads the comments itself.
func ignore(d lint.Directive, at finding.Place, outcome Outcome) (matched bool) {
	for i, diagnostic := range outcome {
		if diagnostic.File != at.File || d.Command == "ignore" && diagnostic.Line != at.Line {
			continue
		}
		if r, _ := rule.Lookup(diagnostic.Rule); r.Lint == nil || r.Name == "U1000" {
			continue
		}
		if slices.ContainsFunc(checksOf(d), func(pattern string) bool { ok, _ := path.Match(pattern, diagnostic.Rule); return ok }) {
			outcome[i].Ignored, matched = true, true
		}
	}
	return matched
}

// shouldMatch reports whether d names a check that ran. What is unused depends
// on the build, so staticcheck does not hold a comment to U1000.
func shouldMatch(d lint.Directive, ran []rule.Rule) bool {
	for _, check := range checksOf(d) {
		if check == "U1000" {
			return false
		}
		if slices.ContainsFunc(ran, func(r rule.Rule) bool { return r.Name == check }) {
			return true
		}
	}
	return false
}
