// Package bundle makes one analyzer out of vet's and staticcheck's, whose result
// is their findings. Every driver runs that one, so all give the same answer.
package bundle

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/govet"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/staticcheck"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// An Outcome is the result of a bundle. Files go by their names alone, so that
// it holds in any checkout.
type Outcome []Diagnostic

// A Diagnostic is a finding as it is stored.
type Diagnostic struct {
	finding.Finding
	Fix []finding.Edit `json:"fix,omitempty"`
	// Ignored says that a //lint:ignore comment takes the finding out.
	Ignored bool `json:"ignored,omitempty"`
}

// New bundles the rules. It also makes the facts that the rules of needing use,
// so that one package can serve importers that run other rules. When an
// analyzer fails or panics, the bundle returns the others' findings with the error.
func New(rules, needing []rule.Rule) *analysis.Analyzer {
	guarded := guards{}
	var required []*analysis.Analyzer
	for _, a := range FactMakers(needing) {
		required = append(required, guarded.of(a))
	}
	for _, r := range rules {
		required = append(required, guarded.of(r.Analyzer))
	}
	return &analysis.Analyzer{
		Name:       "qualitygate",
		Doc:        "run the analyzers of vet and staticcheck",
		Requires:   distinct(required),
		ResultType: reflect.TypeFor[Outcome](),
		Run: func(pass *analysis.Pass) (any, error) {
			var errs []error
			for _, a := range pass.Analyzer.Requires {
				errs = append(errs, pass.ResultOf[a].(*capture).err)
			}
			return collect(pass, rules, guarded), errors.Join(distinct(errs)...)
		},
	}
}

// FactMakers gives the analyzers whose facts the rules use.
func FactMakers(rules []rule.Rule) []*analysis.Analyzer {
	var makers []*analysis.Analyzer
	seen := map[*analysis.Analyzer]bool{}
	var visit func(a *analysis.Analyzer)
	visit = func(a *analysis.Analyzer) {
		if seen[a] {
			return
		}
		seen[a] = true
		for _, required := range a.Requires {
			visit(required)
		}
		if len(a.FactTypes) > 0 {
			makers = append(makers, a)
		}
	}
	for _, r := range rules {
		visit(r.Analyzer)
	}
	return makers
}

// A capture is all that came of one analyzer on one package.
type capture struct {
	result      any
	diagnostics []analysis.Diagnostic
	err         error
}

// guards has a stand-in for each analyzer, whose result is a capture. A
// stand-in reports nothing and cannot fail.
type guards map[*analysis.Analyzer]*analysis.Analyzer

func (g guards) of(a *analysis.Analyzer) *analysis.Analyzer {
	if g[a] != nil {
		return g[a]
	}
	guard := &analysis.Analyzer{Name: a.Name, Doc: a.Doc, FactTypes: a.FactTypes, ResultType: reflect.TypeFor[*capture]()}
	for _, required := range a.Requires {
		guard.Requires = append(guard.Requires, g.of(required))
	}
	guard.Run = func(pass *analysis.Pass) (any, error) {
		c := new(capture)
		c.run(a, pass)
		return c, nil
	}
	g[a] = guard
	return guard
}

func (c *capture) run(a *analysis.Analyzer, outer *analysis.Pass) {
	pass := *outer
	pass.Analyzer, pass.ResultOf = a, make(map[*analysis.Analyzer]any, len(a.Requires))
	pass.Report = func(d analysis.Diagnostic) { c.diagnostics = append(c.diagnostics, d) }
	for i, required := range a.Requires {
		earlier := outer.ResultOf[outer.Analyzer.Requires[i]].(*capture)
		if c.err = earlier.err; c.err != nil {
			return
		}
		pass.ResultOf[required] = earlier.result
	}
	defer syntaxrule.Recover(&c.err, "analyzer "+a.Name, pass.Pkg.Path())
	if c.result, c.err = a.Run(&pass); c.err != nil {
		c.err = fmt.Errorf("analyzer %s failed on package %s: %w", a.Name, pass.Pkg.Path(), c.err)
	}
}

func distinct[T comparable](list []T) []T {
	var unique []T
	for _, item := range list {
		if !slices.Contains(unique, item) {
			unique = append(unique, item)
		}
	}
	return unique
}
