// Package wastedassign adapts github.com/sanposhiho/wastedassign/v2.
package wastedassign

import (
	"github.com/sanposhiho/wastedassign/v2"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "wastedassign", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds assignments that are overwritten or dropped before any use.",
		URL:     "https://github.com/sanposhiho/wastedassign",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return wastedassign.Analyzer }),
	})
}
