// Package rowserrcheck adapts github.com/golangci/rowserrcheck.
package rowserrcheck

import (
	"slices"

	"github.com/golangci/rowserrcheck/passes/rowserr"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "rowserrcheck", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds SQL rows whose Err is never checked.",
		URL:     "https://github.com/golangci/rowserrcheck",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Packages []string `yaml:"packages"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	// The library appends to the list.
	return adapt.One(rowserr.NewAnalyzer(slices.Clip(s.Packages)...))
}
