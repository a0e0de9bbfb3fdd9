// Package gocyclo adapts github.com/fzipp/gocyclo.
package gocyclo

import (
	"go/ast"

	"github.com/fzipp/gocyclo"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gocyclo", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Limits the cyclomatic complexity of functions.",
		URL:     "https://github.com/fzipp/gocyclo",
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
	return adapt.One(adapt.PerFile("gocyclo", func(pass *analysis.Pass, file *ast.File) error {
		for _, stat := range gocyclo.AnalyzeASTFile(file, pass.Fset, nil).SortAndFilter(-1, s.MinComplexity) {
			pass.Reportf(adapt.In(file, stat.Pos), "cyclomatic complexity %d of func `%s` is high (> %d)", stat.Complexity, stat.FuncName, s.MinComplexity)
		}
		return nil
	}))
}
