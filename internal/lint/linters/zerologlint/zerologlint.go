// Package zerologlint adapts github.com/ykadowak/zerologlint.
package zerologlint

import (
	"github.com/ykadowak/zerologlint"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "zerologlint", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds zerolog events that are never sent.",
		URL:     "https://github.com/ykadowak/zerologlint",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return zerologlint.Analyzer }),
	})
}
