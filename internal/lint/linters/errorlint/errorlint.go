// Package errorlint adapts codeberg.org/polyfloyd/go-errorlint.
package errorlint

import (
	"slices"
	"sync"
	_ "unsafe" // for go:linkname

	"codeberg.org/polyfloyd/go-errorlint/errorlint"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "errorlint", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds comparisons, assertions and formats that break on wrapped errors.",
		URL:     "https://codeberg.org/polyfloyd/go-errorlint",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Errorf                bool   `yaml:"errorf"`
	ErrorfMulti           bool   `yaml:"errorf-multi"`
	Asserts               bool   `yaml:"asserts"`
	Comparison            bool   `yaml:"comparison"`
	AllowedErrors         []pair `yaml:"allowed-errors" flag:"-"`
	AllowedErrorsWildcard []pair `yaml:"allowed-errors-wildcard" flag:"-"`
}

type pair struct {
	Err string `yaml:"err"`
	Fun string `yaml:"fun"`
}

// The library can only add to these two, so what one config allows would stay
// allowed under the next. The fixture fails if they are ever renamed.

//go:linkname allowed codeberg.org/polyfloyd/go-errorlint/errorlint.allowedErrorsMap
var allowed map[string]map[string]struct{}

//go:linkname wildcards codeberg.org/polyfloyd/go-errorlint/errorlint.allowedErrorWildcards
var wildcards []errorlint.AllowPair

var (
	globals adapt.Globals
	// shared is built once, since building it resets the settings.
	shared           = sync.OnceValue(func() *analysis.Analyzer { return errorlint.NewAnalyzer() })
	builtinWildcards = sync.OnceValue(func() []errorlint.AllowPair { return slices.Clip(wildcards) })
)

func defaults() settings {
	return settings{Errorf: true, ErrorfMulti: true, Asserts: true, Comparison: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return globals.Analyzer(shared(), func() error {
		clear(allowed)
		wildcards = builtinWildcards()
		a := errorlint.NewAnalyzer(errorlint.WithAllowedErrors(pairs(s.AllowedErrors)), errorlint.WithAllowedWildcard(pairs(s.AllowedErrorsWildcard)))
		return adapt.FlagsOf(s).Set(a)
	})
}

func pairs(list []pair) []errorlint.AllowPair {
	var converted []errorlint.AllowPair
	for _, p := range list {
		converted = append(converted, errorlint.AllowPair(p))
	}
	return converted
}
