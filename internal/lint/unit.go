package lint

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding/directive"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A Unit is the driver's half of the gate on one package, for a host such as go
// vet. A syntactic Check is the other half.
type Unit struct {
	// Analyzer runs the rules. Its result is a bundle.Outcome.
	Analyzer *analysis.Analyzer
	typed    *typedRun
	pkg      *source.Package
}

// FactsOnly gives the analyzer for a package of which only facts are wanted:
// those of vet and staticcheck, and of the other producers.
func FactsOnly(others []*driver.Producer) *analysis.Analyzer {
	return guestAnalyzer(new(bundle.Plan), others, nil)
}

// NewUnit prepares the unit for the request's one package. Its importers also
// need the facts of the other producers.
func NewUnit(req Request, others []*driver.Producer) (*Unit, error) {
	u := &Unit{typed: newTypedRun(req), pkg: req.Set.Selected[0]}
	if err := errors.Join(u.typed.errs...); err != nil {
		return nil, err
	}
	plan, err := u.typed.plan(u.pkg)
	if err != nil {
		return nil, err
	}

	m := u.pkg.Module
	u.Analyzer = guestAnalyzer(plan, others,
		&analysis.Module{Path: m.Path, Main: true, Dir: m.Dir, GoMod: filepath.Join(m.Dir, "go.mod"), GoVersion: m.GoVersion()})
	return u, nil
}

func guestAnalyzer(plan *bundle.Plan, others []*driver.Producer, module *analysis.Module) *analysis.Analyzer {
	guest := driver.Guest{Checks: plan.Checks, Substitutes: bundle.Substitutes, Module: module}
	for _, p := range slices.Concat(plan.Producers(), bundle.StockProducers(), others) {
		guest.Producers = driver.AddProducer(guest.Producers, p)
	}

	return &analysis.Analyzer{
		Name:       "qualitygate",
		Doc:        "run the analyzers of vet, staticcheck and the enabled linters",
		FactTypes:  guest.FactTypes(),
		ResultType: reflect.TypeFor[bundle.Outcome](),
		Run: func(pass *analysis.Pass) (any, error) {
			results, err := guest.Run(context.Background(), pass)
			if err != nil {
				return nil, err
			}
			return plan.Outcome(results)
		},
	}
}

// Findings passes the analyzer's result for the named files through the directives.
func (u *Unit) Findings(names []string, outcome bundle.Outcome) []finding.Finding {
	t := u.typed
	t.merger.add(u.pkg, names, outcome, "")
	t.collect()

	files := slices.DeleteFunc(slices.Clone(u.pkg.Files), func(f *source.File) bool { return t.merger.built[f.Path] == nil })
	directives := readDirectives(t.req, files)
	found := t.suppress(directives)
	found = append(found, unusedDirectives(t.req, directives, t.ran)...)
	t.req.markWarnings(found)

	// The host builds for one target, and cannot tell what the others need.
	if otherTargets(t.req.config(u.pkg), u.pkg) {
		found = slices.DeleteFunc(found, func(f finding.Finding) bool {
			_, nolint := directive.UnusedNolint(f)
			return nolint || findsUnused(f)
		})
	}
	return found
}

// A Setup is what a host must know of the units of a request before it runs any.
type Setup struct {
	// Key hashes the rules of all packages, with all that they are built from.
	Key cache.Key
	// Producers has those that are not vet's or staticcheck's, and Dirs has packages
	// that between them use all of those.
	Producers []*driver.Producer
	Dirs      []string
	// Linters says that a rule runs of which we do not know which files it reads.
	Linters bool
}

// NewSetup builds the rules of the request's packages.
func NewSetup(req Request) (Setup, error) {
	if _, err := req.Lacking(); err != nil {
		return Setup{}, err
	}
	t := newTypedRun(req)
	if err := errors.Join(t.errs...); err != nil {
		return Setup{}, err
	}

	var setup Setup
	h, producers := new(cache.Hash), slices.Clone(bundle.StockProducers())
	var previous cache.Key
	for _, pkg := range req.Set.Selected {
		plan, err := t.builder.Plan(pkg.Dir, t.wanted[pkg])
		if err != nil {
			return Setup{}, err
		}
		// One more package with its neighbours' rules must not change the key, or
		// the host would analyse every dependency again.
		if plan.Key() == previous {
			continue
		}
		previous = plan.Key()
		h.Strings(pkg.Dir).Key(previous)

		known := len(producers)
		for _, p := range plan.Producers() {
			producers = driver.AddProducer(producers, p)
		}
		if len(producers) > known {
			setup.Dirs = append(setup.Dirs, pkg.Dir)
		}
		setup.Linters = setup.Linters || slices.ContainsFunc(t.wanted[pkg], func(e Enabled) bool { return e.Group == rule.Linters })
	}
	setup.Key, setup.Producers = h.Sum(), producers[len(bundle.StockProducers()):]
	return setup, nil
}
