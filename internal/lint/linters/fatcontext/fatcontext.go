// Package fatcontext adapts go.augendre.info/fatcontext.
package fatcontext

import (
	"go.augendre.info/fatcontext/pkg/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "fatcontext", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds contexts that grow by a layer on each turn of a loop or call of a closure.",
		URL:     "https://github.com/Crocmagnon/fatcontext",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	CheckStructPointers   bool `yaml:"check-struct-pointers"`
	CheckLoops            bool `yaml:"check-loops"`
	CheckFunctionLiterals bool `yaml:"check-function-literals"`
}

func defaults() settings {
	return settings{CheckLoops: true, CheckFunctionLiterals: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Configure(analyzer.NewAnalyzer(), adapt.FlagsOf(s))
}
