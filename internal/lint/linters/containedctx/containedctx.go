// Package containedctx adapts github.com/sivchari/containedctx.
package containedctx

import (
	"github.com/sivchari/containedctx"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "containedctx", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds structs that hold a context.Context.",
		URL:     "https://github.com/sivchari/containedctx",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return containedctx.Analyzer }),
	})
}
