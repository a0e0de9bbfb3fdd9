// Package ginkgolinter adapts github.com/nunnatsa/ginkgolinter.
package ginkgolinter

import (
	"github.com/nunnatsa/ginkgolinter"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "ginkgolinter", Group: rule.Linters, Needs: rule.Types,
		Summary: "Checks tests that are written with Ginkgo and Gomega.",
		URL:     "https://github.com/nunnatsa/ginkgolinter",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	SuppressLenAssertion         bool `yaml:"suppress-len-assertion"`
	SuppressNilAssertion         bool `yaml:"suppress-nil-assertion"`
	SuppressErrAssertion         bool `yaml:"suppress-err-assertion"`
	SuppressCompareAssertion     bool `yaml:"suppress-compare-assertion"`
	SuppressAsyncAssertion       bool `yaml:"suppress-async-assertion"`
	SuppressTypeCompareAssertion bool `yaml:"suppress-type-compare-assertion"`
	ForbidFocusContainer         bool `yaml:"forbid-focus-container"`
	AllowHavelenZero             bool `yaml:"allow-havelen-zero" flag:"allow-havelen-0"`
	ForceExpectTo                bool `yaml:"force-expect-to"`
	ValidateAsyncIntervals       bool `yaml:"validate-async-intervals"`
	ForbidSpecPollution          bool `yaml:"forbid-spec-pollution"`
	ForceSucceed                 bool `yaml:"force-succeed"`
	ForceAssertionDescription    bool `yaml:"force-assertion-description"`
	ForceTonot                   bool `yaml:"force-tonot"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Configure(ginkgolinter.NewAnalyzer(), adapt.FlagsOf(s))
}
