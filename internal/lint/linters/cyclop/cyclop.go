// Package cyclop adapts github.com/bkielbasa/cyclop.
package cyclop

import (
	"cmp"

	"github.com/bkielbasa/cyclop/pkg/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "cyclop", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Limits the cyclomatic complexity of functions, and its average in a package.",
		URL:     "https://github.com/bkielbasa/cyclop",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	MaxComplexity  int     `yaml:"max-complexity" flag:"maxComplexity"`
	PackageAverage float64 `yaml:"package-average" flag:"packageAverage"`
}

func defaults() settings {
	return settings{MaxComplexity: 10}
}

var globals adapt.Globals

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	s.MaxComplexity = cmp.Or(s.MaxComplexity, defaults().MaxComplexity)
	return globals.Configure(analyzer.NewAnalyzer(), adapt.FlagsOf(s))
}
