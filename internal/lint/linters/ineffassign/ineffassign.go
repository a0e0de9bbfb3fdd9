// Package ineffassign adapts github.com/gordonklaus/ineffassign.
package ineffassign

import (
	"github.com/gordonklaus/ineffassign/pkg/ineffassign"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "ineffassign", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds values that are assigned and never read.",
		URL:     "https://github.com/gordonklaus/ineffassign",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	CheckEscapingErrors bool `yaml:"check-escaping-errors"`
}

var globals adapt.Globals

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return globals.Configure(ineffassign.Analyzer, adapt.Flags{"check-escaping-errors": s.CheckEscapingErrors})
}
