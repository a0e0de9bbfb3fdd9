// Package loggercheck adapts github.com/timonwong/loggercheck.
package loggercheck

import (
	"github.com/timonwong/loggercheck"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "loggercheck", Group: rule.Linters, Needs: rule.Types,
		Summary: "Checks the key and value pairs that are passed to structured loggers.",
		URL:     "https://github.com/timonwong/loggercheck",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Kitlog           bool     `yaml:"kitlog"`
	Klog             bool     `yaml:"klog"`
	Logr             bool     `yaml:"logr"`
	Slog             bool     `yaml:"slog"`
	Zap              bool     `yaml:"zap"`
	RequireStringKey bool     `yaml:"require-string-key"`
	NoPrintfLike     bool     `yaml:"no-printf-like"`
	Rules            []string `yaml:"rules"`
}

func defaults() settings {
	return settings{Kitlog: true, Klog: true, Logr: true, Slog: true, Zap: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	disabled := adapt.Flags{"kitlog": s.Kitlog, "klog": s.Klog, "logr": s.Logr, "slog": s.Slog, "zap": s.Zap}.Are(false)

	// Each pass appends the rules to a list in its analyzer, without a lock.
	return adapt.PerPass(func() (*analysis.Analyzer, error) {
		return loggercheck.NewAnalyzer(
			loggercheck.WithDisable(disabled), loggercheck.WithRules(s.Rules),
			loggercheck.WithRequireStringKey(s.RequireStringKey), loggercheck.WithNoPrintfLike(s.NoPrintfLike),
		), nil
	})
}
