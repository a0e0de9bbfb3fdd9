// Package protogetter adapts github.com/ghostiam/protogetter.
package protogetter

import (
	"github.com/ghostiam/protogetter"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "protogetter", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds reads of protobuf fields that bypass their nil-safe getters.",
		URL:     "https://github.com/ghostiam/protogetter",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	SkipGeneratedBy         []string `yaml:"skip-generated-by"`
	SkipFiles               []string `yaml:"skip-files"`
	SkipAnyGenerated        bool     `yaml:"skip-any-generated"`
	ReplaceFirstArgInAppend bool     `yaml:"replace-first-arg-in-append"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Tried(protogetter.NewAnalyzer(new(protogetter.Config(s))))
}
