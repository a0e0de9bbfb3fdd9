// Package forcetypeassert adapts github.com/gostaticanalysis/forcetypeassert.
package forcetypeassert

import (
	"github.com/gostaticanalysis/forcetypeassert"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "forcetypeassert", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds type assertions that panic when they fail.",
		URL:     "https://github.com/gostaticanalysis/forcetypeassert",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return forcetypeassert.Analyzer }),
	})
}
