// Package nilnesserr adapts github.com/alingse/nilnesserr.
package nilnesserr

import (
	"github.com/alingse/nilnesserr"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "nilnesserr", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds a return of an error known to be nil, after a check of another error.",
		URL:     "https://github.com/alingse/nilnesserr",
		Maker:   rule.Maker{New: build},
	})
}

func build(_ any, _ rule.Env) ([]*analysis.Analyzer, error) {
	a, err := nilnesserr.NewAnalyzer(nilnesserr.LinterSetting{})
	return []*analysis.Analyzer{a}, err
}
