// Package staticcheck registers each check of staticcheck as a rule.
package staticcheck

import (
	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/simple"
	"honnef.co/go/tools/staticcheck"
	"honnef.co/go/tools/stylecheck"
	"honnef.co/go/tools/unused"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// gosimple and stylecheck are the names that two parts had in golangci-lint v1.
func init() {
	register(staticcheck.Analyzers, "staticcheck")
	register(simple.Analyzers, "staticcheck", rule.Alias{Name: "gosimple"})
	register(stylecheck.Analyzers, "staticcheck", rule.Alias{Name: "stylecheck"})
	register([]*lint.Analyzer{unused.Analyzer}, "unused")
}

func register(checks []*lint.Analyzer, linter string, aliases ...rule.Alias) {
	for _, check := range checks {
		rule.Register(rule.Rule{
			Name: check.Analyzer.Name, Group: rule.Staticcheck, Linter: linter, Nolint: aliases, Needs: rule.Types,
			Analyzer: check.Analyzer, Lint: check.Doc, Maker: rule.Fixed(func() *analysis.Analyzer { return check.Analyzer }),
		})
	}
}
