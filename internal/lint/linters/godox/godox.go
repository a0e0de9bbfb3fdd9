// Package godox adapts github.com/matoous/godox.
package godox

import (
	"go/ast"
	"path/filepath"
	"strings"

	"github.com/matoous/godox"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "godox", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds comments that mark unfinished work.",
		URL:     "https://github.com/matoous/godox",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Keywords []string `yaml:"keywords"`
}

func defaults() settings {
	return settings{Keywords: []string{"TODO", "BUG", "FIXME"}}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(adapt.PerFile("godox", func(pass *analysis.Pass, file *ast.File) error {
		messages, err := godox.Run(file, pass.Fset, s.Keywords...)
		for _, m := range messages {
			// The library's text begins with "file:line: ".
			_, text, _ := strings.Cut(strings.TrimPrefix(m.Message, filepath.Clean(m.Pos.Filename)), ": ")
			pass.Reportf(adapt.In(file, m.Pos), "%s", text)
		}
		return err
	}))
}
