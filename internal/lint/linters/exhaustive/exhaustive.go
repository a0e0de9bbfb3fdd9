// Package exhaustive adapts github.com/nishanths/exhaustive.
package exhaustive

import (
	"fmt"
	"slices"
	"sync"

	"github.com/nishanths/exhaustive/passes/enumerated"
	"github.com/nishanths/exhaustive/passes/exhaustive"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "exhaustive", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds switches that leave out members of an enumeration.",
		URL:     "https://github.com/nishanths/exhaustive",
		Maker:   rule.With(func() settings { return settings{Check: []string{"switch"}} }, build),
	})
}

type settings struct {
	Check                      []string `yaml:"check"`
	DefaultSignifiesExhaustive bool     `yaml:"default-signifies-exhaustive"`
	DefaultCaseRequired        bool     `yaml:"default-case-required"`
	IgnoreConstants            []string `yaml:"ignore-constants"`
	IgnoreTypes                []string `yaml:"ignore-types"`
	OnlyTypes                  []string `yaml:"only-types"`
	PackageScopeOnly           bool     `yaml:"package-scope-only"`
	ExplicitExhaustive         bool     `yaml:"explicit-exhaustive"`

	// These are older forms of the keys above.
	ExplicitExhaustiveSwitch bool   `yaml:"explicit-exhaustive-switch"`
	ExplicitExhaustiveMap    bool   `yaml:"explicit-exhaustive-map"`
	IgnoreEnumMembers        string `yaml:"ignore-enum-members"`
	IgnoreEnumTypes          string `yaml:"ignore-enum-types"`
}

var (
	globals    adapt.Globals
	savedFlags = sync.OnceValue(func() func() { return adapt.SaveFlags(exhaustive.Analyzer) })
)

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	var elements []string
	for _, element := range s.Check {
		if element == "map" {
			element = "mapliteral"
		}
		if !slices.Contains([]string{"switch", "mapliteral", "typeswitch"}, element) {
			return nil, fmt.Errorf("check: %q is not switch, mapliteral or typeswitch", element)
		}
		elements = append(elements, element)
	}
	if elements == nil {
		elements = []string{"switch"}
	}

	return globals.Analyzer(adapt.New("exhaustive", run, inspect.Analyzer), func() error { return s.setFlags(elements) })
}

func (s settings) setFlags(elements []string) error {
	savedFlags()()

	for flag, patterns := range map[string][]string{
		"constignore": append([]string{s.IgnoreEnumMembers}, s.IgnoreConstants...),
		"typeignore":  append([]string{s.IgnoreEnumTypes}, s.IgnoreTypes...),
		"typeonly":    slices.Clone(s.OnlyTypes),
	} {
		for _, pattern := range slices.DeleteFunc(patterns, func(pattern string) bool { return pattern == "" }) {
			if err := exhaustive.Analyzer.Flags.Set(flag, pattern); err != nil {
				return err
			}
		}
	}

	if err := (adapt.Flags{"p": s.PackageScopeOnly}).Set(enumerated.Analyzer); err != nil {
		return err
	}
	return adapt.Flags{
		"check":      elements,
		"d":          s.DefaultSignifiesExhaustive,
		"defrequire": s.DefaultCaseRequired,
		"e":          s.ExplicitExhaustive || s.ExplicitExhaustiveSwitch || s.ExplicitExhaustiveMap,
		"g":          true, // The config's exclusions decide about generated files.
	}.Set(exhaustive.Analyzer)
}
