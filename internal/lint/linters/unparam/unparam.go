// Package unparam adapts mvdan.cc/unparam.
package unparam

import (
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/buildssa"
	"golang.org/x/tools/go/packages"
	"mvdan.cc/unparam/check"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "unparam", Group: rule.Linters, Needs: rule.Types, FindsUnused: true,
		Summary: "Finds parameters and results that are unused, or always the same.",
		URL:     "https://github.com/mvdan/unparam",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	CheckExported bool `yaml:"check-exported"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(adapt.New("unparam", func(pass *analysis.Pass) error {
		var checker check.Checker
		checker.CheckExportedFuncs(s.CheckExported)
		checker.Packages([]*packages.Package{{Fset: pass.Fset, Syntax: pass.Files, Types: pass.Pkg, TypesInfo: pass.TypesInfo}})
		checker.ProgramSSA(pass.ResultOf[buildssa.Analyzer].(*buildssa.SSA).Pkg.Prog)

		issues, err := checker.Check()
		for _, issue := range issues {
			pass.Report(analysis.Diagnostic{Pos: issue.Pos(), Message: issue.Message()})
		}
		return err
	}, buildssa.Analyzer))
}
