// Package prealloc adapts github.com/alexkohler/prealloc.
package prealloc

import (
	prealloc "github.com/alexkohler/prealloc/pkg"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "prealloc", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds slices that could be allocated at their final size.",
		URL:     "https://github.com/alexkohler/prealloc",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Simple     bool `yaml:"simple"`
	RangeLoops bool `yaml:"range-loops"`
	ForLoops   bool `yaml:"for-loops"`
}

func defaults() settings {
	return settings{Simple: true, RangeLoops: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(adapt.New("prealloc", func(pass *analysis.Pass) error {
		prealloc.Check(pass, s.Simple, s.RangeLoops, s.ForLoops)
		return nil
	}))
}
