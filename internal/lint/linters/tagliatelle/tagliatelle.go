// Package tagliatelle adapts github.com/ldez/tagliatelle.
package tagliatelle

import (
	"strings"

	"github.com/ldez/tagliatelle"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "tagliatelle", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Checks the case of the names in struct tags.",
		URL:     "https://github.com/ldez/tagliatelle",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Case cases `yaml:"case"`
}

type cases struct {
	Style     style      `yaml:",inline"`
	Overrides []override `yaml:"overrides"`
}

type override struct {
	Style  style  `yaml:",inline"`
	Pkg    string `yaml:"pkg"`
	Ignore bool   `yaml:"ignore"`
}

type style struct {
	Rules         map[string]string       `yaml:"rules"`
	ExtendedRules map[string]extendedRule `yaml:"extended-rules"`
	UseFieldName  bool                    `yaml:"use-field-name"`
	IgnoredFields []string                `yaml:"ignored-fields"`
}

type extendedRule struct {
	Case                string          `yaml:"case"`
	ExtraInitialisms    bool            `yaml:"extra-initialisms"`
	InitialismOverrides map[string]bool `yaml:"initialism-overrides"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	// Each pass deletes from the maps of its config.
	return adapt.PerPass(func() (*analysis.Analyzer, error) {
		config := tagliatelle.Config{Base: s.Case.Style.over(map[string]string{"json": "camel", "yaml": "camel", "header": "header"})}
		for _, o := range s.Case.Overrides {
			base := o.Style.over(map[string]string{})
			base.Ignore = o.Ignore
			config.Overrides = append(config.Overrides, tagliatelle.Overrides{Base: base, Package: o.Pkg})
		}
		return tagliatelle.New(config), nil
	})
}

// over adds the style to the given rules. The keys of a config have no case, and no
// map is left nil, since the library writes to them.
func (s style) over(rules map[string]string) tagliatelle.Base {
	for tag, name := range s.Rules {
		rules[strings.ToLower(tag)] = name
	}

	extended := map[string]tagliatelle.ExtendedRule{}
	for tag, r := range s.ExtendedRules {
		initialisms := map[string]bool{}
		for word, on := range r.InitialismOverrides {
			initialisms[strings.ToUpper(word)] = on
		}
		extended[strings.ToLower(tag)] = tagliatelle.ExtendedRule{Case: r.Case, ExtraInitialisms: r.ExtraInitialisms, InitialismOverrides: initialisms}
	}
	return tagliatelle.Base{Rules: rules, ExtendedRules: extended, UseFieldName: s.UseFieldName, IgnoredFields: s.IgnoredFields}
}
