// Package gocritic adapts github.com/go-critic/go-critic.
package gocritic

import (
	"go/version"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	_ "github.com/go-critic/go-critic/checkers" // It registers the checkers that are written in Go.
	"github.com/go-critic/go-critic/checkers/rulesdata"
	"github.com/go-critic/go-critic/linter"
	"github.com/quasilyte/go-ruleguard/ruleguard"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	maker := rule.With(rule.Zero[settings], build)
	maker.Reads = func(s any, env rule.Env) []string {
		paths, _ := s.(*settings).ruleFiles(env) // build reports the error.
		return paths
	}
	rule.Register(rule.Rule{
		Name: "gocritic", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds likely bugs, slow code and poor style, with about a hundred small checks.",
		URL:     "https://go-critic.com",
		Checks:  func() []string { return slices.Sorted(maps.Keys(tagsByCheck())) },
		Maker:   maker,
	})
}

// tagsByCheck has every check: those written in Go, and those written as ruleguard rules.
var tagsByCheck = sync.OnceValue(func() map[string][]string {
	tags := map[string][]string{}
	for _, info := range linter.GetCheckersInfo() {
		tags[info.Name] = info.Tags
	}
	for _, group := range rulesdata.PrecompiledRules.RuleGroups {
		tags[group.Name] = group.DocTags
	}
	return tags
})

// A critic has the checks that the settings select.
type critic struct {
	goVersion linter.GoVersion
	checkers  []checker
	// These load their rules when the first package needs them.
	builtin func() (*builtinRules, error)
	custom  func() (*ruleguard.Engine, error)
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	enabled, err := s.enabled()
	if err != nil {
		return nil, err
	}
	checkers, err := s.checkers(enabled)
	if err != nil {
		return nil, err
	}
	custom, err := s.customRules(enabled, env)
	if err != nil {
		return nil, err
	}
	goVersion, err := linter.ParseGoVersion(version.Lang("go" + env.GoVersion))
	if err != nil {
		return nil, err
	}

	c := &critic{goVersion, checkers, sync.OnceValues(func() (*builtinRules, error) { return loadBuiltin(enabled) }), custom}
	return adapt.One(adapt.New("gocritic", func(pass *analysis.Pass) error {
		return physical.OnDisk(pass, func(view *physical.View) error {
			if err := c.runCheckers(pass, view); err != nil {
				return err
			}
			return c.runRules(pass, view)
		})
	}))
}

// runCheckers runs the checks that are written in Go.
func (c *critic) runCheckers(pass *analysis.Pass, view *physical.View) error {
	ctx := linter.NewContext(view.Fset, pass.TypesSizes)
	ctx.GoVersion = c.goVersion
	ctx.SetPackageInfo(pass.TypesInfo, pass.Pkg)

	var instances []*linter.Checker
	for _, checker := range c.checkers {
		instance, err := checker.instantiate(ctx)
		if err != nil {
			return err
		}
		instances = append(instances, instance)
	}

	for i, file := range pass.Files {
		ctx.SetFileInfo(filepath.Base(view.Paths[i]), file)
		for _, instance := range instances {
			for _, warning := range instance.Check(file) {
				pass.Report(diagnostic(instance.Info.Name, warning))
			}
		}
	}
	return nil
}

func diagnostic(check string, warning linter.Warning) analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: warning.Pos, Message: check + ": " + warning.Text}
	if fix := warning.Suggestion; warning.HasQuickFix() {
		edit := analysis.TextEdit{Pos: fix.From, End: fix.To, NewText: fix.Replacement}
		d.SuggestedFixes = []analysis.SuggestedFix{{Message: "rewrite it as suggested", TextEdits: []analysis.TextEdit{edit}}}
	}
	return d
}
