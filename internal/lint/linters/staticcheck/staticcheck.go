// Package staticcheck registers each check of staticcheck as a rule.
package staticcheck

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/config"
	"honnef.co/go/tools/quickfix"
	"honnef.co/go/tools/simple"
	"honnef.co/go/tools/staticcheck"
	"honnef.co/go/tools/stylecheck"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// gosimple and stylecheck are the names that two parts had in golangci-lint v1.
func init() {
	register(staticcheck.Analyzers, rule.Rule{})
	register(simple.Analyzers, rule.Rule{Nolint: []rule.Alias{{Name: "gosimple"}}})
	register(stylecheck.Analyzers, rule.Rule{Nolint: []rule.Alias{{Name: "stylecheck"}}})
	register(quickfix.Analyzers, rule.Rule{OptIn: true})
	registerUnused()
}

// register adds a rule for each check, with what else the template has.
func register(checks []*lint.Analyzer, template rule.Rule) {
	for _, check := range checks {
		r := template
		r.Name, r.Group, r.Linter, r.Needs = check.Analyzer.Name, rule.Staticcheck, "staticcheck", rule.Types
		r.Analyzer, r.Lint = check.Analyzer, check.Doc
		r.Selected = func(s any) bool { return s.(*settings).selects(r) }
		r.Settings = func() any { return defaults() }
		r.New = func(s any, _ rule.Env) ([]*analysis.Analyzer, error) { return adapt.One(configure(check.Analyzer, s)) }
		rule.Register(r)
	}
}

type settings struct {
	Checks                  []string `yaml:"checks"`
	Initialisms             []string `yaml:"initialisms"`
	DotImportWhitelist      []string `yaml:"dot-import-whitelist"`
	HTTPStatusCodeWhitelist []string `yaml:"http-status-code-whitelist"`
}

func defaults() *settings {
	return &settings{
		Checks:                  []string{"all", "-ST1000", "-ST1003", "-ST1016", "-ST1020", "-ST1021", "-ST1022"},
		Initialisms:             slices.Clone(config.DefaultConfig.Initialisms),
		DotImportWhitelist:      slices.Clone(config.DefaultConfig.DotImportWhitelist),
		HTTPStatusCodeWhitelist: slices.Clone(config.DefaultConfig.HTTPStatusCodeWhitelist),
	}
}

// config gives the settings as a staticcheck.conf would, with "inherit" standing for the defaults.
func (s *settings) config() config.Config {
	return config.Config(*defaults()).Merge(config.Config(*s))
}

func (s *settings) selects(r rule.Rule) bool {
	// Unlike staticcheck, golangci-lint knows a check only by its name in capitals.
	checks := slices.DeleteFunc(s.config().Checks, func(entry string) bool {
		return strings.TrimPrefix(entry, "-") != "all" && entry != strings.ToUpper(entry)
	})
	on, _ := r.Listed(checks)
	return on
}

// configure gives an analyzer that reads the settings in place of staticcheck.conf.
// Without settings, it reads that file.
func configure(a *analysis.Analyzer, given any) *analysis.Analyzer {
	s, ok := given.(*settings)
	if !ok || !slices.Contains(a.Requires, config.Analyzer) {
		return a
	}

	conf := s.config()
	configured := *a
	configured.Requires = slices.DeleteFunc(slices.Clone(a.Requires), func(r *analysis.Analyzer) bool { return r == config.Analyzer })
	configured.Run = func(outer *analysis.Pass) (any, error) {
		pass := *outer
		pass.ResultOf = maps.Clone(outer.ResultOf)
		pass.ResultOf[config.Analyzer] = &conf
		return a.Run(&pass)
	}
	return &configured
}
