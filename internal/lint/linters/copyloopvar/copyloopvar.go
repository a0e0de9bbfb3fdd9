// Package copyloopvar adapts github.com/karamaru-alpha/copyloopvar.
package copyloopvar

import (
	"sync"

	"github.com/karamaru-alpha/copyloopvar"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "copyloopvar", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds copies of loop variables, which Go 1.22 made needless.",
		URL:     "https://github.com/karamaru-alpha/copyloopvar",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	CheckAlias bool `yaml:"check-alias"`
}

// shared is built once, since building it resets the setting.
var shared = sync.OnceValue(copyloopvar.NewAnalyzer)

var globals adapt.Globals

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	if !adapt.AtLeast(env, "1.22") {
		return nil, nil
	}
	return globals.Configure(shared(), adapt.FlagsOf(s))
}
