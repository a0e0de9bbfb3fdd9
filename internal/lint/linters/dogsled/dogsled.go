// Package dogsled finds assignments with many blank identifiers.
package dogsled

import (
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "dogsled", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds assignments with too many blank identifiers, such as x, _, _, _ := f().",
		URL:     "https://golangci-lint.run/docs/linters/configuration/#dogsled",
		Maker:   rule.With(func() settings { return settings{Max: 2} }, build),
	})
}

type settings struct {
	Max int `yaml:"max-blank-identifiers"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(adapt.New("dogsled", s.run))
}

func (s settings) run(pass *analysis.Pass) error {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Body == nil {
				continue
			}

			// As in golangci-lint, statements in inner blocks are not looked at.
			for _, stmt := range fn.Body.List {
				if n := blanks(stmt); n > max(s.Max, 0) {
					pass.Reportf(stmt.Pos(), "declaration has %d blank identifiers", n)
				}
			}
		}
	}
	return nil
}

// blanks counts the blank identifiers that a statement assigns to.
func blanks(stmt ast.Stmt) int {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok {
		return 0
	}

	n := 0
	for _, left := range assign.Lhs {
		if id, ok := left.(*ast.Ident); ok && id.Name == "_" {
			n++
		}
	}
	return n
}
