// Package asciicheck adapts github.com/golangci/asciicheck.
package asciicheck

import (
	"github.com/golangci/asciicheck"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "asciicheck", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds identifiers with characters outside ASCII.",
		URL:     "https://github.com/golangci/asciicheck",
		Maker:   rule.Fixed(asciicheck.NewAnalyzer),
	})
}
