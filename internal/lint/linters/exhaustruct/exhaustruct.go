// Package exhaustruct adapts dev.gaijin.team/go/exhaustruct/v4.
package exhaustruct

import (
	"dev.gaijin.team/go/exhaustruct/v4/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "exhaustruct", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds struct literals that leave fields out. This is version 4, which exhaustruct_v5 succeeds.",
		URL:     "https://github.com/GaijinEntertainment/go-exhaustruct",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Include                []string `yaml:"include"`
	Exclude                []string `yaml:"exclude"`
	AllowEmpty             bool     `yaml:"allow-empty"`
	AllowEmptyRx           []string `yaml:"allow-empty-rx"`
	AllowEmptyReturns      bool     `yaml:"allow-empty-returns"`
	AllowEmptyDeclarations bool     `yaml:"allow-empty-declarations"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	// An analyzer keeps every syntax tree that it has seen.
	return adapt.PerPass(func() (*analysis.Analyzer, error) {
		return analyzer.NewAnalyzer(analyzer.Config{
			IncludeRx: s.Include, ExcludeRx: s.Exclude, AllowEmpty: s.AllowEmpty, AllowEmptyRx: s.AllowEmptyRx,
			AllowEmptyReturns: s.AllowEmptyReturns, AllowEmptyDeclarations: s.AllowEmptyDeclarations,
		})
	})
}
