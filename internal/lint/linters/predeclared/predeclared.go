// Package predeclared adapts github.com/nishanths/predeclared.
package predeclared

import (
	"cmp"
	"strings"

	"github.com/nishanths/predeclared/passes/predeclared"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "predeclared", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds declarations that take the name of one of Go's predeclared identifiers.",
		URL:     "https://github.com/nishanths/predeclared",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Ignore        []string `yaml:"ignore"`
	QualifiedName bool     `yaml:"qualified-name"`
	Mode          []string `yaml:"mode"`
}

func defaults() settings {
	return settings{Mode: []string{"shadow"}}
}

var globals adapt.Globals

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if err := adapt.OneOf("mode", []string{"shadow", "declare"}, s.Mode...); err != nil {
		return nil, err
	}
	var initials strings.Builder
	for _, mode := range s.Mode {
		initials.WriteByte(mode[0])
	}
	return globals.Configure(predeclared.Analyzer, adapt.Flags{"ignore": s.Ignore, "q": s.QualifiedName, "mode": cmp.Or(initials.String(), "s")})
}
