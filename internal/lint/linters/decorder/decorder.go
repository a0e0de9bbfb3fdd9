// Package decorder adapts gitlab.com/bosi/decorder.
package decorder

import (
	"gitlab.com/bosi/decorder"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "decorder", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Checks the order and the number of the declarations in a file.",
		URL:     "https://gitlab.com/bosi/decorder",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	DecOrder                  []string `yaml:"dec-order"`
	IgnoreUnderscoreVars      bool     `yaml:"ignore-underscore-vars"`
	DisableDecOrderCheck      bool     `yaml:"disable-dec-order-check"`
	DisableInitFuncFirstCheck bool     `yaml:"disable-init-func-first-check"`
	DisableDecNumCheck        bool     `yaml:"disable-dec-num-check"`
	DisableTypeDecNumCheck    bool     `yaml:"disable-type-dec-num-check"`
	DisableConstDecNumCheck   bool     `yaml:"disable-const-dec-num-check"`
	DisableVarDecNumCheck     bool     `yaml:"disable-var-dec-num-check"`
}

// Each pass writes a map that the others read without a lock.
var globals = adapt.Globals{Serial: true}

func defaults() settings {
	return settings{
		DecOrder: []string{"type", "const", "var", "func"}, DisableDecOrderCheck: true, DisableInitFuncFirstCheck: true, DisableDecNumCheck: true,
	}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return globals.Configure(decorder.Analyzer, adapt.FlagsOf(s))
}
