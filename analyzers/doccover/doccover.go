// Package doccover reports packages and exported names that lack real documentation.
package doccover

import (
	"errors"
	"fmt"
	"regexp"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
)

// Options tune the rule. The zero value gives the defaults.
type Options struct {
	// Files asks for a comment in every file.
	Files bool `yaml:"files"`
	// Members asks for comments on exported fields and interface methods.
	Members bool `yaml:"members"`
	// SkipImplementations asks for no comment on a method that has the name and
	// signature of a method of one of the project's interfaces.
	SkipImplementations bool `yaml:"skip-implementations"`
	// Reject has regular expressions for comments that count as none.
	Reject []string `yaml:"reject" check:"regexp"`
	// Exclude has globs for files that draw no finding.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// New returns the doccover analyzer.
func New(opts Options) *analysis.Analyzer {
	c := &checker{Options: opts}
	r := syntaxrule.Rule{Name: "doccover", Exclude: opts.Exclude, Check: c.check}
	for _, expr := range opts.Reject {
		re, err := regexp.Compile(expr)
		if err != nil {
			r.Invalid = errors.Join(r.Invalid, fmt.Errorf("doccover.reject: %w", err))
		}
		c.reject = append(c.reject, re)
	}
	return r.Analyzer()
}

type checker struct {
	Options
	reject []*regexp.Regexp
	// interfaces has the methods of interfaces, for each module and its peers.
	interfaces sync.Map
}

// A tally counts what needs a comment, and keeps a finding for each that lacks one.
type tally struct{ syntaxrule.Result }

func (t *tally) pass() {
	t.Items++
	t.Passed++
}

// fail records that the subject, such as "function Open", has no real comment.
func (t *tally) fail(f finding.Finding, subject, wanted string, q quality) {
	f.Message = subject + " has no " + wanted
	switch q {
	case filler:
		f.Message = subject + " has only filler for a " + wanted
	case rejected:
		f.Message = subject + " has a " + wanted + " that doccover.reject matches"
	}
	t.Items++
	t.Findings = append(t.Findings, f)
}

func (c *checker) check(s syntaxrule.Scope) syntaxrule.Result {
	var t tally
	c.checkPackage(s, &t)
	for _, file := range s.Package.Files {
		if c.Files && !file.Test && s.Checks(file) {
			c.checkFile(file, &t)
		}
	}
	c.checkNames(s, &t)
	return t.Result
}
