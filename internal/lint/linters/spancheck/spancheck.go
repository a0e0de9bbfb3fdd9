// Package spancheck adapts github.com/jjti/go-spancheck.
package spancheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	spancheck "github.com/jjti/go-spancheck"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "spancheck", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds tracing spans that are not ended, or do not record an error.",
		URL:     "https://github.com/jjti/go-spancheck",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Checks                   []string `yaml:"checks"`
	IgnoreCheckSignatures    []string `yaml:"ignore-check-signatures"`
	ExtraStartSpanSignatures []string `yaml:"extra-start-span-signatures"`
}

func defaults() settings {
	return settings{Checks: []string{"end"}}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}

	config := spancheck.NewDefaultConfig()
	if len(s.Checks) > 0 {
		config.EnabledChecks = s.Checks
	}
	config.IgnoreChecksSignaturesSlice = s.IgnoreCheckSignatures
	config.StartSpanMatchersSlice = slices.Concat(config.StartSpanMatchersSlice, s.ExtraStartSpanSignatures)
	return adapt.One(spancheck.NewAnalyzerWithConfig(config))
}

// validate refuses what the library would drop with at most a line in the log.
func (s settings) validate() error {
	const key = "extra-start-span-signatures"
	for _, signature := range s.ExtraStartSpanSignatures {
		pattern, kind, _ := strings.Cut(signature, ":")
		if err := adapt.OneOf(key, slices.Sorted(maps.Keys(spancheck.SpanTypes)), kind); err != nil {
			return fmt.Errorf("%w, after the colon in %q", err, signature)
		}
		if err := adapt.Regexps(key, pattern); err != nil {
			return err
		}
	}
	if err := adapt.Regexps("ignore-check-signatures", s.IgnoreCheckSignatures...); err != nil {
		return err
	}
	return adapt.OneOf("checks", slices.Sorted(maps.Keys(spancheck.Checks)), s.Checks...)
}
