// Package syntaxrule turns a gate rule, which is a function from syntax to findings,
// into an analysis.Analyzer that works under any driver.
package syntaxrule

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// A Rule is a check that needs syntax only.
type Rule struct {
	// Name is that of the rule's descriptor, whose page is its help.
	Name string
	// Exclude has globs for the files in which the rule finds nothing.
	Exclude []string
	// Invalid, if set, says what is wrong with the rule's options. Every run fails with it.
	Invalid error
	// Check checks one package. It runs for many packages at once. The findings'
	// Rule and Package are filled in afterwards.
	Check func(Scope) Result
}

// NotNegative says what is wrong with a number in a rule's options, if anything.
// The config has checked its own, but callers of the API set them freely.
func NotNegative(option string, value int) error {
	if value < 0 {
		return fmt.Errorf("%s is %d, and cannot be negative", option, value)
	}
	return nil
}

// A Scope is what a rule is given to check.
type Scope struct {
	Package *source.Package
	exclude []string
}

// Checks reports whether a file, of any package, may draw a finding. What the
// other files import, use and declare still counts.
func (s Scope) Checks(f *source.File) bool {
	return !f.Generated() && f.Syntax().Package.IsValid() && (len(s.exclude) == 0 || !glob.Any(s.exclude, f.Rel()))
}

// A Result is the result of a rule's analyzer. It has all the findings, also
// those that directives take out, which are not reported as diagnostics.
type Result struct {
	Findings []finding.Finding
	// Items and Passed feed a ratio in the summary, such as documented over total.
	Items, Passed int
}

// ModuleWide makes a Check from a scan that checks all packages at once. The
// scan runs once for a module and its peers, with the scope of the first package
// that asks.
func ModuleWide(scan func(Scope) map[*source.Package][]finding.Finding) func(Scope) Result {
	var scans sync.Map
	return func(s Scope) Result {
		once, _ := scans.LoadOrStore(s.Package.Module.Peers()[0],
			sync.OnceValue(func() map[*source.Package][]finding.Finding { return scan(s) }))
		return Result{Findings: once.(func() map[*source.Package][]finding.Finding)()[s.Package]}
	}
}

// Analyzer adapts the rule.
func (r Rule) Analyzer() *analysis.Analyzer {
	for _, pattern := range r.Exclude {
		r.Invalid = errors.Join(r.Invalid, glob.Check(pattern))
	}
	descriptor, _ := rule.Lookup(r.Name)
	return &analysis.Analyzer{
		Name:             r.Name,
		Doc:              strings.TrimSpace(strings.TrimPrefix(descriptor.Page, "# "+r.Name)),
		Requires:         []*analysis.Analyzer{scan},
		ResultType:       reflect.TypeFor[Result](),
		RunDespiteErrors: true,
		Run:              r.run,
	}
}

func (r Rule) run(pass *analysis.Pass) (any, error) {
	in := pass.ResultOf[scan].(*input)
	if r.Invalid != nil || in.pkg == nil {
		return Result{}, r.Invalid
	}
	result := r.Check(Scope{in.pkg, r.Exclude})
	result.Findings = append([]finding.Finding(nil), result.Findings...) // a scan's are shared
	for i := range result.Findings {
		result.Findings[i].Rule, result.Findings[i].Package = r.Name, in.pkg.ImportPath
	}
	in.report(pass, result.Findings)
	return result, nil
}

// Run runs a rule's analyzer on a package of the source set, without types.
func Run(a *analysis.Analyzer, pkg *source.Package) (Result, error) {
	result, err := a.Run(&analysis.Pass{Analyzer: a, ResultOf: map[*analysis.Analyzer]any{scan: &input{pkg: pkg}}})
	return result.(Result), err
}
