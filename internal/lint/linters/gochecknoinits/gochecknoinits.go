// Package gochecknoinits finds init functions.
package gochecknoinits

import (
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gochecknoinits", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds init functions.",
		URL:     "https://golangci-lint.run/docs/linters/configuration/#gochecknoinits",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return adapt.New("gochecknoinits", run) }),
	})
}

func run(pass *analysis.Pass) error {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name == "init" && fn.Recv == nil {
				pass.Reportf(fn.Pos(), "don't use `init` function")
			}
		}
	}
	return nil
}
