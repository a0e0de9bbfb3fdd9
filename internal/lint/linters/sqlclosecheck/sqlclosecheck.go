// Package sqlclosecheck adapts github.com/ryanrolds/sqlclosecheck.
package sqlclosecheck

import (
	"github.com/ryanrolds/sqlclosecheck/pkg/analyzer"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "sqlclosecheck", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds SQL rows and statements that are not closed by a defer.",
		URL:     "https://github.com/ryanrolds/sqlclosecheck",
		Maker:   rule.Fixed(analyzer.NewDeferOnlyAnalyzer),
	})
}
