// Package gocheckcompilerdirectives adapts 4d63.com/gocheckcompilerdirectives.
package gocheckcompilerdirectives

import (
	"4d63.com/gocheckcompilerdirectives/checkcompilerdirectives"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gocheckcompilerdirectives", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds //go: directives that the compiler would ignore.",
		URL:     "https://github.com/leighmcculloch/gocheckcompilerdirectives",
		Maker:   rule.Fixed(checkcompilerdirectives.Analyzer),
	})
}
