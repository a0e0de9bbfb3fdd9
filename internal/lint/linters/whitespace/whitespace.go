// Package whitespace adapts github.com/ultraware/whitespace.
package whitespace

import (
	"github.com/ultraware/whitespace"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "whitespace", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds blank lines at the start and the end of a block.",
		URL:     "https://github.com/ultraware/whitespace",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	MultiIf   bool `yaml:"multi-if"`
	MultiFunc bool `yaml:"multi-func"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(whitespace.NewAnalyzer(new(whitespace.Settings(s))))
}
