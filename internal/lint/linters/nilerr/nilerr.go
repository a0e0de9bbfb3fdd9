// Package nilerr adapts github.com/gostaticanalysis/nilerr.
package nilerr

import (
	"github.com/gostaticanalysis/nilerr"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "nilerr", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds a return of nil where an error was just seen, and the reverse.",
		URL:     "https://github.com/gostaticanalysis/nilerr",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return nilerr.Analyzer }),
	})
}
