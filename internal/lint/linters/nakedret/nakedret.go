// Package nakedret adapts github.com/alexkohler/nakedret/v2.
package nakedret

import (
	"github.com/alexkohler/nakedret/v2"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "nakedret", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds bare returns in long functions.",
		URL:     "https://github.com/alexkohler/nakedret",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	MaxFuncLines uint `yaml:"max-func-lines"`
}

func defaults() settings {
	return settings{MaxFuncLines: 30}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(nakedret.NakedReturnAnalyzer(&nakedret.NakedReturnRunner{MaxLength: s.MaxFuncLines}))
}
