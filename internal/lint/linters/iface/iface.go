// Package iface adapts github.com/uudashr/iface.
package iface

import (
	"maps"
	"slices"

	"github.com/uudashr/iface/identical"
	"github.com/uudashr/iface/opaque"
	"github.com/uudashr/iface/unexported"
	"github.com/uudashr/iface/unused"
	"github.com/uudashr/iface/unusedmethod"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "iface", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds interfaces that are duplicated, unused or needless.",
		URL:     "https://github.com/uudashr/iface",
		Maker:   rule.With(defaults, build),
		Checks:  func() []string { return slices.Sorted(maps.Keys(all())) },
	})
}

type settings struct {
	Enable   []string `yaml:"enable"`
	Settings perCheck `yaml:"settings"`
}

type perCheck struct {
	Unused       exclusions `yaml:"unused"`
	Unusedmethod exclusions `yaml:"unusedmethod"`
}

type exclusions struct {
	Exclude []string `yaml:"exclude"`
}

func all() map[string]*analysis.Analyzer {
	return map[string]*analysis.Analyzer{
		"identical": identical.Analyzer, "opaque": opaque.Analyzer, "unexported": unexported.Analyzer,
		"unused": unused.Analyzer, "unusedmethod": unusedmethod.Analyzer,
	}
}

func defaults() settings {
	return settings{Enable: []string{"identical"}}
}

var globals adapt.Globals

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if len(s.Enable) == 0 {
		s.Enable = defaults().Enable
	}
	if err := adapt.OneOf("enable", slices.Sorted(maps.Keys(all())), s.Enable...); err != nil {
		return nil, err
	}

	flags := map[string]adapt.Flags{"unused": adapt.FlagsOf(s.Settings.Unused), "unusedmethod": adapt.FlagsOf(s.Settings.Unusedmethod)}
	var analyzers []*analysis.Analyzer
	for _, name := range slices.Compact(slices.Sorted(slices.Values(s.Enable))) {
		guarded, err := globals.Configure(all()[name], flags[name])
		if err != nil {
			return nil, err
		}
		analyzers = append(analyzers, guarded...)
	}
	return analyzers, nil
}
