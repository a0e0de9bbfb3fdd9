// Package mnd adapts github.com/tommy-muehle/go-mnd/v2.
package mnd

import (
	"flag"
	"slices"
	"strings"

	mnd "github.com/tommy-muehle/go-mnd/v2"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "mnd", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds numbers that would be clearer as named constants.",
		URL:     "https://github.com/tommy-muehle/go-mnd",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Checks           []string `yaml:"checks"`
	IgnoredNumbers   []string `yaml:"ignored-numbers"`
	IgnoredFiles     []string `yaml:"ignored-files"`
	IgnoredFunctions []string `yaml:"ignored-functions"`
}

func checks() []string {
	return []string{"argument", "case", "condition", "operation", "return", "assign"}
}

func defaults() settings {
	return settings{Checks: checks()}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if len(s.Checks) == 0 {
		s.Checks = checks()
	}
	if err := adapt.OneOf("checks", checks(), s.Checks...); err != nil {
		return nil, err
	}
	// The library splits its patterns at commas, and panics on one that does not compile.
	patterns := strings.Split(strings.Join(slices.Concat(s.IgnoredFiles, s.IgnoredFunctions), ","), ",")
	if err := adapt.Regexps("ignored-files or ignored-functions", patterns...); err != nil {
		return nil, err
	}

	// It reads its settings from the flags of whichever analyzer runs.
	a := *mnd.Analyzer
	a.Flags = flag.FlagSet{}
	mnd.Analyzer.Flags.VisitAll(func(f *flag.Flag) { a.Flags.String(f.Name, f.DefValue, f.Usage) })
	return adapt.Configure(&a, adapt.FlagsOf(s))
}
