// Package gochecksumtype adapts github.com/alecthomas/go-check-sumtype.
package gochecksumtype

import (
	"flag"

	sumtype "github.com/alecthomas/go-check-sumtype"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gochecksumtype", Group: rule.Linters, Needs: rule.Types, ShallowFacts: true,
		Summary: "Finds type switches that miss a variant of an interface marked //sumtype:decl.",
		URL:     "https://github.com/alecthomas/go-check-sumtype",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	DefaultSignifiesExhaustive bool `yaml:"default-signifies-exhaustive"`
	IncludeSharedInterfaces    bool `yaml:"include-shared-interfaces"`
}

func defaults() settings {
	return settings{DefaultSignifiesExhaustive: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	// The library reads its settings from the flags of whichever analyzer runs.
	a := adapt.Rename("gochecksumtype", sumtype.Analyzer)
	a.Flags = flag.FlagSet{}
	a.Flags.Bool("default-signifies-exhaustive", s.DefaultSignifiesExhaustive, "")
	a.Flags.Bool("include-shared-interfaces", s.IncludeSharedInterfaces, "")
	return adapt.One(a)
}
