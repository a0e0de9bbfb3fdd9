// Package funlen adapts github.com/ultraware/funlen.
package funlen

import (
	"github.com/ultraware/funlen"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "funlen", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Limits the lines and the statements of a function.",
		URL:     "https://github.com/ultraware/funlen",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Lines          int  `yaml:"lines"`
	Statements     int  `yaml:"statements"`
	IgnoreComments bool `yaml:"ignore-comments"`
}

func defaults() settings {
	return settings{Lines: 60, Statements: 40, IgnoreComments: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(funlen.NewAnalyzer(s.Lines, s.Statements, s.IgnoreComments))
}
