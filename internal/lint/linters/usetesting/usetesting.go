// Package usetesting adapts github.com/ldez/usetesting.
package usetesting

import (
	"github.com/ldez/usetesting"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "usetesting", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds calls in tests for which package testing has a form that cleans up.",
		URL:     "https://github.com/ldez/usetesting",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	ContextBackground bool `yaml:"context-background" flag:"contextbackground"`
	ContextTODO       bool `yaml:"context-todo" flag:"contexttodo"`
	OSChdir           bool `yaml:"os-chdir" flag:"oschdir"`
	OSMkdirTemp       bool `yaml:"os-mkdir-temp" flag:"osmkdirtemp"`
	OSSetenv          bool `yaml:"os-setenv" flag:"ossetenv"`
	OSTempDir         bool `yaml:"os-temp-dir" flag:"ostempdir"`
	OSCreateTemp      bool `yaml:"os-create-temp" flag:"oscreatetemp"`
}

func defaults() settings {
	return settings{OSChdir: true, OSMkdirTemp: true, OSSetenv: true, OSCreateTemp: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Configure(usetesting.NewAnalyzer(), adapt.FlagsOf(s))
}
