// Package musttag adapts go-simpler.org/musttag. That library starts the go
// command only for a pass without a Module.
package musttag

import (
	"fmt"

	"go-simpler.org/musttag"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "musttag", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds structs that are encoded or decoded without field tags.",
		URL:     "https://github.com/go-simpler/musttag",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Functions []function `yaml:"functions"`
}

type function struct {
	Name   string `yaml:"name"`
	Tag    string `yaml:"tag"`
	ArgPos int    `yaml:"arg-pos"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	var funcs []musttag.Func
	for _, f := range s.Functions {
		if f.ArgPos < 0 {
			return nil, fmt.Errorf("functions: the arg-pos of %s is negative", f.Name)
		}
		funcs = append(funcs, musttag.Func{Name: f.Name, Tag: f.Tag, ArgPos: f.ArgPos})
	}
	return adapt.One(musttag.New(funcs...))
}
