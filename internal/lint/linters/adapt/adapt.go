// Package adapt has the plumbing between other projects' linters and our rules:
// building and configuring analyzers, and guarding settings that are global.
package adapt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Flags holds values for an analyzer's flags, by name. A []string is joined with
// commas, and any other value is formatted as by fmt.Sprint.
type Flags map[string]any

// Set gives the analyzer's flags these values.
func (f Flags) Set(a *analysis.Analyzer) error {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		text := fmt.Sprint(f[name])
		if list, ok := f[name].([]string); ok {
			text = strings.Join(list, ",")
		}
		if err := a.Flags.Set(name, text); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// Configure sets the flags of an analyzer that shares them with no other, and
// gives it as a Maker does.
func Configure(a *analysis.Analyzer, flags Flags) ([]*analysis.Analyzer, error) {
	if err := flags.Set(a); err != nil {
		return nil, err
	}
	return One(a)
}

// One gives a single analyzer as a Maker does.
func One(a *analysis.Analyzer) ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{a}, nil
}

// New makes an analyzer of a library that has none.
func New(name string, run func(*analysis.Pass) error, requires ...*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: name, Requires: requires,
		Run: func(pass *analysis.Pass) (any, error) { return nil, run(pass) },
	}
}

// Rename copies an analyzer under its linter's name, so that its messages get no prefix.
func Rename(name string, a *analysis.Analyzer) *analysis.Analyzer {
	renamed := *a
	renamed.Name = name
	return &renamed
}
