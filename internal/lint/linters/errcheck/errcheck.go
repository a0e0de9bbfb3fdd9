// Package errcheck adapts github.com/kisielk/errcheck.
package errcheck

import (
	"cmp"
	"slices"

	"github.com/kisielk/errcheck/errcheck"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "errcheck", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds errors that are returned and never looked at.",
		URL:     "https://github.com/kisielk/errcheck",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	CheckTypeAssertions      bool     `yaml:"check-type-assertions"`
	CheckBlank               bool     `yaml:"check-blank"`
	DisableDefaultExclusions bool     `yaml:"disable-default-exclusions"`
	ExcludeFunctions         []string `yaml:"exclude-functions"`
	Verbose                  bool     `yaml:"verbose"`
}

// build uses the library's Checker, since its Analyzer keeps settings in package variables.
func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	checker := errcheck.Checker{Exclusions: errcheck.Exclusions{
		BlankAssignments: !s.CheckBlank,
		TypeAssertions:   !s.CheckTypeAssertions,
		Symbols:          s.ExcludeFunctions,
	}}
	if !s.DisableDefaultExclusions {
		checker.Exclusions.Symbols = slices.Concat(errcheck.DefaultExcludedSymbols, s.ExcludeFunctions)
	}

	return adapt.One(adapt.New("errcheck", func(pass *analysis.Pass) error {
		view := physical.Of(pass)
		result := checker.CheckPackage(&packages.Package{Fset: view.Fset, Syntax: pass.Files, Types: pass.Pkg, TypesInfo: pass.TypesInfo})
		for _, unchecked := range result.Unique().UncheckedErrors {
			if err := view.Report(unchecked.Pos, s.message(unchecked)); err != nil {
				return err
			}
		}
		return nil
	}))
}

func (s settings) message(unchecked errcheck.UncheckedError) string {
	if unchecked.FuncName == "" {
		return "Error return value is not checked"
	}
	name := cmp.Or(unchecked.SelectorName, unchecked.FuncName)
	if s.Verbose {
		name = unchecked.FuncName
	}
	return "Error return value of `" + name + "` is not checked"
}
