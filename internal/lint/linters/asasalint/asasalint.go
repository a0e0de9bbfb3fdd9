// Package asasalint adapts github.com/alingse/asasalint.
package asasalint

import (
	"fmt"

	"github.com/alingse/asasalint"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "asasalint", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds a []interface{} that is passed as a single argument to a variadic function.",
		URL:     "https://github.com/alingse/asasalint",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Exclude              []string `yaml:"exclude"`
	UseBuiltinExclusions bool     `yaml:"use-builtin-exclusions"`
}

func defaults() settings {
	return settings{UseBuiltinExclusions: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	a, err := asasalint.NewAnalyzer(asasalint.LinterSetting{Exclude: s.Exclude, NoBuiltinExclusions: !s.UseBuiltinExclusions})
	if err != nil {
		return nil, fmt.Errorf("exclude: %w", err)
	}
	return adapt.One(a)
}
