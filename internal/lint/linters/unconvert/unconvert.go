// Package unconvert adapts github.com/golangci/unconvert.
package unconvert

import (
	"go/ast"
	"go/token"

	"github.com/golangci/unconvert"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "unconvert", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds conversions of a value to the type that it has.",
		URL:     "https://github.com/golangci/unconvert",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	FastMath bool `yaml:"fast-math"`
	Safe     bool `yaml:"safe"`
}

var globals adapt.Globals

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	a := adapt.New("unconvert", func(pass *analysis.Pass) error {
		needless := map[token.Position]bool{}
		for _, at := range unconvert.Run(pass) {
			needless[at] = true
		}
		if len(needless) == 0 {
			return nil
		}

		for cursor := range pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root().Preorder((*ast.CallExpr)(nil)) {
			paren := cursor.Node().(*ast.CallExpr).Lparen
			at := pass.Fset.Position(paren)
			at.Offset = 0 // as in the library's positions
			if needless[at] && (!s.Safe || safe(pass.TypesInfo, cursor)) {
				pass.Reportf(paren, "unnecessary conversion")
			}
		}
		return nil
	}, inspect.Analyzer)

	return globals.Analyzer(a, func() error {
		unconvert.SetFastMath(s.FastMath)
		return nil
	})
}
