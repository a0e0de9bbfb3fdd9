// Package paralleltest adapts github.com/kunwardeep/paralleltest.
package paralleltest

import (
	"github.com/kunwardeep/paralleltest/pkg/paralleltest"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "paralleltest", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds tests and subtests that do not call t.Parallel.",
		URL:     "https://github.com/kunwardeep/paralleltest",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	IgnoreMissing         bool `yaml:"ignore-missing" flag:"i"`
	IgnoreMissingSubtests bool `yaml:"ignore-missing-subtests" flag:"ignoremissingsubtests"`
	CheckCleanup          bool `yaml:"check-cleanup" flag:"checkcleanup"`
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	flags := adapt.FlagsOf(s)
	flags["ignoreloopVar"] = adapt.AtLeast(env, "1.22")
	return adapt.Configure(paralleltest.NewAnalyzer(), flags)
}
