// Package gosmopolitan finds code that ties a program to one language or time zone.
package gosmopolitan

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gosmopolitan", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds uses of time.Local, and strings in scripts that should come from a translation.",
		URL:     "https://golangci-lint.run/docs/linters/configuration/#gosmopolitan",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	AllowTimeLocal bool `yaml:"allow-time-local"`
	// EscapeHatches name the functions and types whose arguments and literals may
	// have any string, as "path.Name" or "(path).Name".
	EscapeHatches []string `yaml:"escape-hatches"`
	Scripts       []string `yaml:"watch-for-scripts"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if len(s.Scripts) == 0 {
		s.Scripts = []string{"Han"}
	}
	for _, name := range s.Scripts {
		if unicode.Scripts[name] == nil {
			return nil, fmt.Errorf("watch-for-scripts: Unicode has no script named %q", name)
		}
	}
	return adapt.One(adapt.New("gosmopolitan", s.run))
}

func (s settings) run(pass *analysis.Pass) error {
	for _, file := range pass.Files {
		s.checkStrings(pass, file)
		if !s.AllowTimeLocal {
			checkTimeLocal(pass, file)
		}
	}
	return nil
}

// checkTimeLocal matches the variable time.Local, and also the method of that name.
func checkTimeLocal(pass *analysis.Pass, file *ast.File) {
	for n := range ast.Preorder(file) {
		if id, ok := n.(*ast.Ident); ok && id.Name == "Local" && packageOf(pass.TypesInfo.Uses[id]) == "time" {
			pass.Reportf(id.Pos(), "usage of time.Local")
		}
	}
}

func (s settings) checkStrings(pass *analysis.Pass, file *ast.File) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec, *ast.TypeSpec:
			return false
		case *ast.CallExpr:
			return !s.isEscapeHatch(pass, n.Fun)
		case *ast.CompositeLit:
			return !s.isEscapeHatch(pass, n.Type)
		case *ast.BasicLit:
			if n.Kind == token.STRING {
				s.checkLiteral(pass, n)
			}
		}
		return true
	})
}

// checkLiteral reports the first letter of a watched script. An escape is no letter.
func (s settings) checkLiteral(pass *analysis.Pass, lit *ast.BasicLit) {
	for offset, r := range lit.Value {
		for _, name := range s.Scripts {
			if unicode.Is(unicode.Scripts[name], r) {
				pass.Reportf(lit.Pos()+token.Pos(offset), "string literal contains rune in %s script", name)
				return
			}
		}
	}
}

// isEscapeHatch matches f, pkg.F and x.Method. A method goes by its package and name.
func (s settings) isEscapeHatch(pass *analysis.Pass, expr ast.Expr) bool {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	id, ok := expr.(*ast.Ident)
	if !ok {
		return false
	}

	path := packageOf(pass.TypesInfo.Uses[id])
	if path == "" {
		return slices.Contains(s.EscapeHatches, id.Name)
	}
	return slices.Contains(s.EscapeHatches, path+"."+id.Name) || slices.Contains(s.EscapeHatches, "("+path+")."+id.Name)
}

// packageOf gives "" for what is built in, and for no object.
func packageOf(object types.Object) string {
	if object == nil || object.Pkg() == nil {
		return ""
	}
	return object.Pkg().Path()
}
