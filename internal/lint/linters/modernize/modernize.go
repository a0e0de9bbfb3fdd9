// Package modernize adapts golang.org/x/tools/go/analysis/passes/modernize.
package modernize

import (
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/modernize"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "modernize", Group: rule.Linters, Needs: rule.Types, ShallowFacts: true,
		Summary: "Finds code that newer features of Go and its library would simplify.",
		URL:     "https://pkg.go.dev/golang.org/x/tools/go/analysis/passes/modernize",
		Maker:   rule.With(rule.Zero[settings], build),
		Checks:  checks,
	})
}

type settings struct {
	Disable []string `yaml:"disable"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	// A name that the suite no longer has is off already.
	return slices.DeleteFunc(slices.Clone(modernize.Suite), func(a *analysis.Analyzer) bool { return slices.Contains(s.Disable, a.Name) }), nil
}

func checks() []string {
	var names []string
	for _, a := range modernize.Suite {
		names = append(names, a.Name)
	}
	return names
}
