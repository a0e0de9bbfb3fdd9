// Package doccover reports packages and exported names that lack real documentation.
package doccover

import (
	"errors"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// Options tune the rule. The zero value gives the defaults.
type Options struct {
	// Files asks for a comment in every file.
	Files bool `yaml:"files"`
	// Members asks for comments on exported fields and interface methods.
	Members bool `yaml:"members"`
	// Reject has regular expressions for comments that count as none.
	Reject []string `yaml:"reject" check:"regexp"`
	// Exclude has globs for files that draw no finding.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// New returns the doccover analyzer.
func New(opts Options) *analysis.Analyzer {
	return rule.Rule{Name: "doccover", Exclude: opts.Exclude, Invalid: errors.New("not implemented")}.Analyzer()
}
