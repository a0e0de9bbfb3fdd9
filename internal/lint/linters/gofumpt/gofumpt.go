// Package gofumpt adapts mvdan.cc/gofumpt.
package gofumpt

import (
	"go/version"

	"mvdan.cc/gofumpt/format"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gofumpt", Group: rule.Formatters, Needs: rule.Text,
		Summary: "Formats code more strictly than gofmt, in a way that gofmt leaves alone.",
		URL:     "https://github.com/mvdan/gofumpt",
		Maker:   rule.WithFormatter(rule.Zero[settings], build),
	})
}

type settings struct {
	ModulePath string `yaml:"module-path"`
	// ExtraRules turns on all of Extra.
	ExtraRules bool  `yaml:"extra-rules"`
	Extra      extra `yaml:"extra"`
}

type extra struct {
	GroupParams   bool `yaml:"group-params"`
	ClotheReturns bool `yaml:"clothe-returns"`
	BalanceCalls  bool `yaml:"balance-calls"`
}

func build(s settings, env rule.Env) (rule.Formatter, error) {
	if s.ExtraRules {
		s.Extra = extra{true, true, true}
	}
	options := format.Options{
		LangVersion: version.Lang("go" + env.GoVersion),
		ModulePath:  s.ModulePath,
		Extra:       format.Extra{GroupParams: s.Extra.GroupParams, ClotheReturns: s.Extra.ClotheReturns, BalanceCalls: s.Extra.BalanceCalls},
	}
	return func(_ string, text []byte) ([]byte, error) { return format.Source(text, options) }, nil
}
