// Package gocognit adapts github.com/uudashr/gocognit.
package gocognit

import (
	"go/ast"

	"github.com/uudashr/gocognit"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gocognit", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Limits the cognitive complexity of functions.",
		URL:     "https://github.com/uudashr/gocognit",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	MinComplexity int `yaml:"min-complexity"`
}

func defaults() settings {
	return settings{MinComplexity: 30}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(adapt.PerFile("gocognit", func(pass *analysis.Pass, file *ast.File) error {
		for _, stat := range gocognit.ComplexityStats(file, pass.Fset, nil) {
			if stat.Complexity > s.MinComplexity {
				pass.Reportf(adapt.In(file, stat.Pos), "cognitive complexity %d of func `%s` is high (> %d)", stat.Complexity, stat.FuncName, s.MinComplexity)
			}
		}
		return nil
	}))
}
