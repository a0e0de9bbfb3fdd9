// Package nosprintfhostport adapts github.com/stbenjam/no-sprintf-host-port.
package nosprintfhostport

import (
	"github.com/stbenjam/no-sprintf-host-port/pkg/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "nosprintfhostport", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds URLs whose host and port are joined by Sprintf, which breaks IPv6.",
		URL:     "https://github.com/stbenjam/no-sprintf-host-port",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return analyzer.Analyzer }),
	})
}
