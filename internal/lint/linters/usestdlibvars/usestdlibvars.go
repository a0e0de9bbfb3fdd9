// Package usestdlibvars adapts github.com/sashamelentyev/usestdlibvars.
package usestdlibvars

import (
	"github.com/sashamelentyev/usestdlibvars/pkg/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "usestdlibvars", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds literals for which the standard library has a constant.",
		URL:     "https://github.com/sashamelentyev/usestdlibvars",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	HTTPMethod         bool `yaml:"http-method"`
	HTTPStatusCode     bool `yaml:"http-status-code"`
	TimeWeekday        bool `yaml:"time-weekday"`
	TimeMonth          bool `yaml:"time-month"`
	TimeLayout         bool `yaml:"time-layout"`
	TimeDateMonth      bool `yaml:"time-date-month"`
	CryptoHash         bool `yaml:"crypto-hash"`
	DefaultRPCPath     bool `yaml:"default-rpc-path" flag:"rpc-default-path"`
	SQLIsolationLevel  bool `yaml:"sql-isolation-level"`
	TLSSignatureScheme bool `yaml:"tls-signature-scheme"`
	ConstantKind       bool `yaml:"constant-kind"`
}

func defaults() settings {
	return settings{HTTPMethod: true, HTTPStatusCode: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Configure(analyzer.New(), adapt.FlagsOf(s))
}
