// Package reassign adapts github.com/curioswitch/go-reassign.
package reassign

import (
	"strings"

	reassign "github.com/curioswitch/go-reassign"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "reassign", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds assignments to another package's variables, by default to its errors.",
		URL:     "https://github.com/curioswitch/go-reassign",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Patterns []string `yaml:"patterns"`
}

func defaults() settings {
	return settings{Patterns: []string{"EOF", "Err.*"}}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if len(s.Patterns) == 0 {
		s = defaults()
	}
	if err := adapt.Regexps("patterns", s.Patterns...); err != nil {
		return nil, err
	}
	return adapt.Configure(reassign.NewAnalyzer(), adapt.Flags{reassign.FlagPattern: "^(" + strings.Join(s.Patterns, "|") + ")$"})
}
