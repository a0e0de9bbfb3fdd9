// Package orphan reports packages, files and exported names that nothing uses.
package orphan

import (
	"errors"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// Options tune the rule. The zero value gives the defaults.
type Options struct {
	// Public makes every package that another module could import a root. Nil means true.
	Public *bool `yaml:"public"`
	// Roots has globs for directories whose packages are roots too.
	Roots []string `yaml:"roots" check:"glob"`
	// Exclude has globs for files that draw no finding.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// New returns the orphan analyzer.
func New(opts Options) *analysis.Analyzer {
	return rule.Rule{Name: "orphan", Exclude: opts.Exclude, Invalid: errors.New("not implemented")}.Analyzer()
}
