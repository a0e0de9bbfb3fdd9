// Package dupdetect reports code that was copied, anywhere in a module.
package dupdetect

import (
	"errors"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// The least size of a copy where Options sets none.
const (
	DefaultTokens = 100
	DefaultLines  = 10
)

// Options tune the rule. The zero value gives the defaults.
type Options struct {
	// Tokens is the least number of tokens in a copy.
	Tokens int `yaml:"tokens" check:"min=1"`
	// Lines is the least number of lines in a copy.
	Lines int `yaml:"lines" check:"min=1"`
	// Tests has test files searched too. Nil means true.
	Tests *bool `yaml:"tests"`
	// Gap is how many statements in a row may differ inside one clone.
	Gap int `yaml:"gap" check:"min=0"`
	// Exclude has globs for files that draw no finding.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// New returns the dupdetect analyzer.
func New(opts Options) *analysis.Analyzer {
	return rule.Rule{Name: "dupdetect", Exclude: opts.Exclude, Invalid: errors.New("not implemented")}.Analyzer()
}
