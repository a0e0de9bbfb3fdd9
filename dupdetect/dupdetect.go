// Package dupdetect reports code that was copied, anywhere in a module.
package dupdetect

import (
	"cmp"
	"errors"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/dupdetect/internal/clone"
	"github.com/qualitygate/qualitygate/dupdetect/internal/outline"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

const name = "dupdetect"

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
	opts.Tokens, opts.Lines = cmp.Or(opts.Tokens, DefaultTokens), cmp.Or(opts.Lines, DefaultLines)
	invalid := errors.Join(syntaxrule.NotNegative("dupdetect.tokens", opts.Tokens), syntaxrule.NotNegative("dupdetect.lines", opts.Lines),
		syntaxrule.NotNegative("dupdetect.gap", opts.Gap))
	return syntaxrule.Rule{Name: name, Exclude: opts.Exclude, Invalid: invalid, Check: syntaxrule.ModuleWide(opts.scan)}.Analyzer()
}

func (opts Options) scan(s syntaxrule.Scope) map[*source.Package][]finding.Finding {
	var files []*source.File
	for _, m := range s.Package.Module.Peers() {
		files = append(files, source.Files(m.Packages)...)
	}
	if opts.Tests != nil && !*opts.Tests {
		files = slices.DeleteFunc(files, func(f *source.File) bool { return f.Test })
	}
	files = withoutLinks(s, files)
	slices.SortFunc(files, func(a, b *source.File) int { return cmp.Compare(a.Path, b.Path) })
	outlines := parallel.Map(files, func(f *source.File) clone.File {
		if !s.Checks(f) {
			return clone.File{}
		}
		return clone.File{Outline: outline.Of(f.Syntax()), Test: f.Test}
	})

	w := newWaivers(files, outlines)
	groups := clone.Find(outlines, opts.Tokens, opts.Gap)
	if w.isolate(groups) {
		groups = clone.Merge(groups, clone.Find(outlines, opts.Tokens, 0))
	}
	j, r := newFilter(files, w, opts), newReporter(files, opts.Tokens)
	for _, g := range groups {
		if v := j.decide(g); v.stands || len(v.ignored) > 0 {
			r.report(g, v)
		}
	}
	return r.findings
}

// withoutLinks keeps one name for each file on disk, since a file that packages
// share by a link is no copy of itself.
func withoutLinks(s syntaxrule.Scope, files []*source.File) []*source.File {
	source.Parse(files)
	originals := source.Originals(slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool { return !s.Checks(f) }))
	return slices.DeleteFunc(files, func(f *source.File) bool { return originals[f] != nil })
}
