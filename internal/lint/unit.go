package lint

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Unit is the typed half of the gate on one package, for a driver that is not
// ours. A syntactic Check is the other half.
type Unit struct {
	// Analyzer is the bundle to run.
	Analyzer *analysis.Analyzer
	typed    *typedRun
	pkg      *source.Package
}

// FactsOnly gives the bundle for a package of which only facts are wanted. Under
// go vet they are those of all rules, since importers' configs are not known.
func FactsOnly() *analysis.Analyzer { return bundle.New(nil, typedRules()) }

func typedRules() []rule.Rule {
	return slices.DeleteFunc(slices.Clone(rule.Rules()), func(r rule.Rule) bool { return r.Analyzer == nil })
}

// NewUnit prepares the unit for the request's one package.
func NewUnit(req Request) (*Unit, error) {
	u := &Unit{typed: newTypedRun(req), pkg: req.Set.Selected[0]}
	step, err := u.typed.step(u.pkg, typedRules())
	if u.Analyzer = step.Analyzer; u.Analyzer == nil {
		u.Analyzer = FactsOnly()
	}
	return u, err
}

// Judge passes the bundle's result for the named files through the directives.
func (u *Unit) Judge(names []string, outcome bundle.Outcome) []finding.Finding {
	u.typed.add(u.pkg, names, outcome, true)
	files := slices.DeleteFunc(slices.Clone(u.pkg.Files), func(f *source.File) bool { return !u.typed.built[f.Path] })
	directives := readDirectives(u.typed.req, files)
	return append(directives.Filter(u.typed.findings), unusedDirectives(u.typed.req, directives, u.typed.ran)...)
}
