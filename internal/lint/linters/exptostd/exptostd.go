// Package exptostd adapts github.com/ldez/exptostd.
package exptostd

import (
	"github.com/ldez/exptostd"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "exptostd", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds uses of golang.org/x/exp that the standard library now covers.",
		URL:     "https://github.com/ldez/exptostd",
		Maker:   rule.Fixed(exptostd.NewAnalyzer),
	})
}
