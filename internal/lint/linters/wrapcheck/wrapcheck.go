// Package wrapcheck adapts github.com/tomarrell/wrapcheck/v2.
package wrapcheck

import (
	"slices"

	"github.com/tomarrell/wrapcheck/v2/wrapcheck"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "wrapcheck", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds errors from other packages that are returned without wrapping.",
		URL:     "https://github.com/tomarrell/wrapcheck",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	IgnoreSigs             []string `yaml:"ignore-sigs"`
	ExtraIgnoreSigs        []string `yaml:"extra-ignore-sigs"`
	IgnoreSigRegexps       []string `yaml:"ignore-sig-regexps"`
	IgnorePackageGlobs     []string `yaml:"ignore-package-globs"`
	IgnoreInterfaceRegexps []string `yaml:"ignore-interface-regexps"`
	ReportInternalErrors   bool     `yaml:"report-internal-errors"`
}

func defaults() settings {
	return settings{IgnoreSigs: slices.Clone(wrapcheck.DefaultIgnoreSigs)}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if len(s.IgnoreSigs) == 0 {
		s.IgnoreSigs = wrapcheck.DefaultIgnoreSigs
	}
	return adapt.Tried(wrapcheck.NewAnalyzer(wrapcheck.WrapcheckConfig(s)))
}
