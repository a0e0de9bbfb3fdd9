// Package importas adapts github.com/julz/importas.
package importas

import (
	"fmt"
	_ "unsafe" // for go:linkname

	"github.com/julz/importas"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "importas", Group: rule.Linters, Needs: rule.Types,
		Summary: "Checks that imports have the aliases that the settings give them.",
		URL:     "https://github.com/julz/importas",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	NoUnaliased    bool    `yaml:"no-unaliased"`
	NoExtraAliases bool    `yaml:"no-extra-aliases"`
	Alias          []alias `yaml:"alias"`
}

type alias struct {
	Pkg   string `yaml:"pkg"`
	Alias string `yaml:"alias"`
}

// The library's flags can only add aliases, and it compiles them once, so the first
// config would hold for all. The fixture fails if this variable is ever renamed.
//
//go:linkname config github.com/julz/importas.config
var config *importas.Config

var globals adapt.Globals

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	var aliases [][]string
	for _, a := range s.Alias {
		if a.Pkg == "" {
			return nil, fmt.Errorf("alias: %q has no pkg", a.Alias)
		}
		aliases = append(aliases, []string{a.Pkg, a.Alias})
	}

	return globals.Analyzer(importas.Analyzer, func() error {
		*config = importas.Config{RequiredAlias: aliases, DisallowUnaliased: s.NoUnaliased, DisallowExtraAliases: s.NoExtraAliases}
		return config.CompileRegexp()
	})
}
