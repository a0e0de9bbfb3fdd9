// Package recvcheck adapts github.com/raeperd/recvcheck.
package recvcheck

import (
	"github.com/raeperd/recvcheck"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "recvcheck", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds types that have both pointer and value receivers.",
		URL:     "https://github.com/raeperd/recvcheck",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	DisableBuiltin bool     `yaml:"disable-builtin"`
	Exclusions     []string `yaml:"exclusions"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.One(recvcheck.NewAnalyzer(recvcheck.Settings(s)))
}
