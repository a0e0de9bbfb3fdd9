// Package noctx adapts github.com/sonatard/noctx.
package noctx

import (
	"github.com/sonatard/noctx"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "noctx", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds requests, queries and commands that are made without a context.",
		URL:     "https://github.com/sonatard/noctx",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return noctx.Analyzer }),
	})
}
