// Package promlinter adapts github.com/yeya24/promlinter.
package promlinter

import (
	"fmt"

	"github.com/yeya24/promlinter"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "promlinter", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds Prometheus metrics that break the naming conventions.",
		URL:     "https://github.com/yeya24/promlinter",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Strict          bool     `yaml:"strict"`
	DisabledLinters []string `yaml:"disabled-linters"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(adapt.New("promlinter", func(pass *analysis.Pass) error {
		view := physical.Of(pass)
		for _, issue := range promlinter.RunLint(view.Fset, pass.Files, promlinter.Setting{Strict: s.Strict, DisabledLintFuncs: s.DisabledLinters}) {
			if err := view.Report(issue.Pos, fmt.Sprintf("Metric: %s Error: %s", issue.Metric, issue.Text)); err != nil {
				return err
			}
		}
		return nil
	}))
}
