// Package canonicalheader adapts github.com/golangci/canonicalheader.
package canonicalheader

import (
	"github.com/golangci/canonicalheader"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "canonicalheader", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds HTTP header names that are not in canonical form.",
		URL:     "https://github.com/golangci/canonicalheader",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	UseDefaultExclusions bool     `yaml:"use-default-exclusions" flag:"useDefaultExclusion"`
	Exclusions           []string `yaml:"exclusions"`
}

func defaults() settings {
	return settings{UseDefaultExclusions: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Configure(canonicalheader.New(), adapt.FlagsOf(s))
}
