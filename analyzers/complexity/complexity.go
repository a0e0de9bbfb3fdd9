// Package complexity reports functions whose cyclomatic or cognitive complexity is above a limit.
package complexity

import (
	"errors"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// The limits that hold where Options sets none.
const (
	DefaultCyclomatic = 16
	DefaultCognitive  = 16
)

// Options tune the rule. The zero value gives the defaults.
type Options struct {
	// Cyclomatic is the highest cyclomatic score that passes.
	Cyclomatic int `yaml:"cyclomatic" check:"min=1"`
	// Cognitive is the highest cognitive score that passes.
	Cognitive int `yaml:"cognitive" check:"min=1"`
	// Tests has test files scored too.
	Tests bool `yaml:"tests"`
	// SwitchOnce makes a whole switch add one to the cyclomatic score.
	SwitchOnce bool `yaml:"switch-once"`
	// Exclude has globs for files that draw no finding.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// New returns the complexity analyzer.
func New(opts Options) *analysis.Analyzer {
	return rule.Rule{Name: "complexity", Exclude: opts.Exclude, Invalid: errors.New("not implemented")}.Analyzer()
}
