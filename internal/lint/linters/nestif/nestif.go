// Package nestif adapts github.com/nakabonne/nestif.
package nestif

import (
	"go/ast"

	"github.com/nakabonne/nestif"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "nestif", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds deeply nested if statements.",
		URL:     "https://github.com/nakabonne/nestif",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	MinComplexity int `yaml:"min-complexity"`
}

func defaults() settings {
	return settings{MinComplexity: 5}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(adapt.PerFile("nestif", func(pass *analysis.Pass, file *ast.File) error {
		checker := nestif.Checker{MinComplexity: s.MinComplexity}
		for _, issue := range checker.Check(file, pass.Fset) {
			pass.Reportf(adapt.In(file, issue.Pos), "%s", issue.Message)
		}
		return nil
	}))
}
