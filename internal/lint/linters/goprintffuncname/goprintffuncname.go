// Package goprintffuncname adapts github.com/golangci/go-printf-func-name.
package goprintffuncname

import (
	"github.com/golangci/go-printf-func-name/pkg/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "goprintffuncname", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Checks that the names of printf-like functions end in f.",
		URL:     "https://github.com/golangci/go-printf-func-name",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return analyzer.Analyzer }),
	})
}
