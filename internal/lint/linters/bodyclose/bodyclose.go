// Package bodyclose adapts github.com/timakin/bodyclose.
package bodyclose

import (
	"github.com/timakin/bodyclose/passes/bodyclose"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "bodyclose", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds HTTP responses whose body is never closed.",
		URL:     "https://github.com/timakin/bodyclose",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	CheckConsumption bool `yaml:"check-consumption"`
}

var globals adapt.Globals

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return globals.Configure(bodyclose.Analyzer, adapt.FlagsOf(s))
}
