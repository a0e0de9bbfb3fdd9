// Package durationcheck adapts github.com/charithe/durationcheck.
package durationcheck

import (
	"github.com/charithe/durationcheck"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "durationcheck", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds one duration multiplied by another.",
		URL:     "https://github.com/charithe/durationcheck",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return durationcheck.Analyzer }),
	})
}
