// Package intrange adapts github.com/ckaznocha/intrange.
package intrange

import (
	"github.com/ckaznocha/intrange"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "intrange", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds counting loops that could range over an integer.",
		URL:     "https://github.com/ckaznocha/intrange",
		Maker:   rule.Maker{New: build},
	})
}

func build(_ any, env rule.Env) ([]*analysis.Analyzer, error) {
	if !adapt.AtLeast(env, "1.22") {
		return nil, nil
	}
	return adapt.One(intrange.Analyzer)
}
