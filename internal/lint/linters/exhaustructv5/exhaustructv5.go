// Package exhaustructv5 adapts dev.gaijin.team/go/exhaustruct/v5.
package exhaustructv5

import (
	"dev.gaijin.team/go/exhaustruct/v5/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "exhaustruct_v5", Group: rule.Linters, Needs: rule.Types, ReadsImports: true,
		Summary: "Finds struct literals that leave fields out.",
		URL:     "https://github.com/GaijinEntertainment/go-exhaustruct",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	EnforcePatterns            []string `yaml:"enforce-patterns"`
	IgnorePatterns             []string `yaml:"ignore-patterns"`
	OptionalPatterns           []string `yaml:"optional-patterns"`
	AllowEmpty                 bool     `yaml:"allow-empty"`
	AllowEmptyPatterns         []string `yaml:"allow-empty-patterns"`
	AllowEmptyReturns          bool     `yaml:"allow-empty-returns"`
	AllowEmptyDeclarations     bool     `yaml:"allow-empty-declarations"`
	AllowEmptyBlankAssignments bool     `yaml:"allow-empty-blank-assignments"`
	ExplicitMode               bool     `yaml:"explicit-mode"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	config := analyzer.Config{
		EnforcePatterns: s.EnforcePatterns, IgnorePatterns: s.IgnorePatterns, OptionalPatterns: s.OptionalPatterns,
		AllowEmpty: s.AllowEmpty, AllowEmptyPatterns: s.AllowEmptyPatterns, AllowEmptyReturns: s.AllowEmptyReturns,
		AllowEmptyDeclarations: s.AllowEmptyDeclarations, AllowEmptyBlankAssignments: s.AllowEmptyBlankAssignments,
		ExplicitMode: s.ExplicitMode,
	}

	// An analyzer reports a file's bad directives only to the first pass that sees the file.
	return adapt.PerPass(func() (*analysis.Analyzer, error) {
		a, err := analyzer.NewAnalyzerWithConfig(config)
		if err != nil {
			return nil, err
		}
		return adapt.Rename("exhaustruct_v5", a), nil
	})
}
