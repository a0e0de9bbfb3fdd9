// Package mirror adapts github.com/butuzov/mirror.
package mirror

import (
	"github.com/butuzov/mirror"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "mirror", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds conversions between string and []byte that a twin function would spare.",
		URL:     "https://github.com/butuzov/mirror",
		Maker:   rule.Maker{New: build},
	})
}

func build(_ any, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Configure(mirror.NewAnalyzer(), adapt.Flags{"with-tests": true})
}
