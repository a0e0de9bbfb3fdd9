// Package err113 adapts github.com/Djarvur/go-err113.
package err113

import (
	err113 "github.com/Djarvur/go-err113"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "err113", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds errors that are compared with ==, or made on the spot without wrapping.",
		URL:     "https://github.com/Djarvur/go-err113",
		Maker:   rule.Fixed(err113.NewAnalyzer),
	})
}
