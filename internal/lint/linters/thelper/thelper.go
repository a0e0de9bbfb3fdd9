// Package thelper adapts github.com/kulti/thelper.
package thelper

import (
	"errors"
	"strings"

	"github.com/kulti/thelper/pkg/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "thelper", Group: rule.Linters, Needs: rule.Types,
		Summary: "Checks that test helpers call Helper first, and how they take their *testing.T.",
		URL:     "https://github.com/kulti/thelper",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Test      checks `yaml:"test" flag:"t"`
	Benchmark checks `yaml:"benchmark" flag:"b"`
	TB        checks `yaml:"tb"`
	Fuzz      checks `yaml:"fuzz" flag:"f"`
}

type checks struct {
	Begin bool `yaml:"begin"`
	First bool `yaml:"first"`
	Name  bool `yaml:"name"`
}

var all = checks{Begin: true, First: true, Name: true}

func defaults() settings {
	return settings{Test: all, Benchmark: all, TB: all, Fuzz: all}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	enabled := strings.Join(adapt.FlagsOf(s).Are(true), ",")
	if enabled == "" {
		return nil, errors.New("every check is off")
	}
	// The library writes test.begin as t_begin.
	return adapt.Configure(analyzer.NewAnalyzer(), adapt.Flags{"checks": strings.ReplaceAll(enabled, ".", "_")})
}
