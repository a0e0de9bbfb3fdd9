// Package grouper checks how top-level declarations are grouped.
package grouper

import (
	"fmt"
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "grouper", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Checks that a file's imports, constants, types or variables are declared in one group.",
		URL:     "https://golangci-lint.run/docs/linters/configuration/#grouper",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	SingleConst  bool `yaml:"const-require-single-const"`
	GroupConst   bool `yaml:"const-require-grouping"`
	SingleImport bool `yaml:"import-require-single-import"`
	GroupImport  bool `yaml:"import-require-grouping"`
	SingleType   bool `yaml:"type-require-single-type"`
	GroupType    bool `yaml:"type-require-grouping"`
	SingleVar    bool `yaml:"var-require-single-var"`
	GroupVar     bool `yaml:"var-require-grouping"`
}

// A demand is what is asked of the declarations with one keyword.
type demand struct {
	keyword         token.Token
	name            string
	single, grouped bool
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	demands := []demand{
		{token.IMPORT, "'import'", s.SingleImport, s.GroupImport},
		{token.CONST, "global 'const'", s.SingleConst, s.GroupConst},
		{token.TYPE, "global 'type'", s.SingleType, s.GroupType},
		{token.VAR, "global 'var'", s.SingleVar, s.GroupVar},
	}
	return adapt.One(adapt.New("grouper", func(pass *analysis.Pass) error {
		for _, file := range pass.Files {
			for _, d := range demands {
				d.check(pass, file)
			}
		}
		return nil
	}))
}

func (d demand) check(pass *analysis.Pass, file *ast.File) {
	var all, ungrouped []token.Pos
	for _, decl := range file.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == d.keyword {
			all = append(all, gen.Pos())
			if !gen.Lparen.IsValid() {
				ungrouped = append(ungrouped, gen.Pos())
			}
		}
	}

	if d.single && len(all) > 1 {
		report(pass, all[1:], fmt.Sprintf("should only use a single %s declaration, %d found", d.name, len(all)))
	}
	if d.grouped {
		report(pass, ungrouped, fmt.Sprintf("should only use grouped %s declarations", d.name))
	}
}

// report puts the message at the first place. golangci-lint makes a finding of each
// of the others too.
func report(pass *analysis.Pass, places []token.Pos, message string) {
	for _, pos := range places {
		pass.Report(analysis.Diagnostic{Pos: pos, Message: message})
		message = "grouper(related information): found here"
	}
}
