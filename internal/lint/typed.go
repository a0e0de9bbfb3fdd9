package lint

import (
	"context"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/finding/directive"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A typedRun gathers what the rules that the driver runs have found, before directives.
type typedRun struct {
	req      Request
	findings []finding.Finding
	// ignored counts what //lint:ignore took out.
	ignored  int
	errs     []error
	warnings []string

	// wanted has the packages to check, with their rules.
	wanted  map[*source.Package][]Enabled
	builder *bundle.Builder
	merger  merger
	// problems has those that a target has had.
	problems map[finding.Problem]bool
	// targets has their names, if there are several.
	targets []string
}

func newTypedRun(req Request) *typedRun {
	t := &typedRun{
		req: req, wanted: map[*source.Package][]Enabled{}, builder: bundle.NewBuilder(&req.Set.Snapshot),
		merger: newMerger(), problems: map[finding.Problem]bool{},
	}
	if req.Syntactic {
		return t
	}

	for _, pkg := range req.Set.Selected {
		// Types of a later Go would only add confusing errors to the one that says so.
		if pkg.Module.TooNew() != nil || !slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return !req.excluded(pkg, f.Path) }) {
			continue
		}
		enabled, err := req.enabled(pkg)
		if err != nil {
			t.errs = append(t.errs, err)
		} else if len(enabled) > 0 {
			t.wanted[pkg] = enabled
		}
	}
	return t
}

func (t *typedRun) run(ctx context.Context) {
	var store *cache.Cache
	if len(t.wanted) > 0 && !t.req.NoCache {
		var err error
		if store, err = cache.Open(); err != nil {
			t.warnings = append(t.warnings, err.Error())
		}
		defer store.Trim()
	}

	for _, b := range t.builds() {
		t.runBuild(ctx, b, store)
	}
	t.collect()
}

func (t *typedRun) runBuild(ctx context.Context, b build, store *cache.Cache) {
	var mu sync.Mutex
	plans := map[*source.Package]*bundle.Plan{}
	units, err := driver.Run(ctx, driver.Job{
		Packages: b.packages, Tests: b.tests, Env: b.target.Env(), BuildFlags: b.target.BuildFlags(),
		Substitutes: bundle.Substitutes, Cache: store, Progress: t.req.Progress,
		Checks: func(pkg *source.Package) []*driver.Check {
			plan, err := t.plan(pkg)
			mu.Lock()
			defer mu.Unlock()
			plans[pkg], t.errs = plan, append(t.errs, err)
			return plan.Checks
		},
	})

	var target string
	if b.named {
		target = b.target.String()
		if !slices.Contains(t.targets, target) {
			t.targets = append(t.targets, target)
		}
	}
	t.addProblems(err, target)

	t.merger.nextTarget()
	for _, u := range units {
		outcome, err := plans[u.Package].Outcome(u.Results)
		t.errs = append(t.errs, err)
		t.merger.add(u.Package, u.Files, outcome, target)
	}
}

// addProblems names, for each problem, the first target that has it.
func (t *typedRun) addProblems(err error, target string) {
	for _, p := range finding.Problems(err) {
		if t.problems[p] {
			continue
		}
		t.problems[p] = true
		if target != "" {
			p.Message += " [" + target + "]"
		}
		t.errs = append(t.errs, p)
	}
}

// plan gives the checks for a package. One that is all generated only has to compile,
// unless the linters' config wants such files checked.
func (t *typedRun) plan(pkg *source.Package) (*bundle.Plan, error) {
	linters := t.req.config(pkg).Lint
	handwritten := len(pkg.Assembly) > 0 || slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return !f.Generated() })
	if handwritten || linters != nil && linters.ChecksGenerated() {
		return t.builder.Plan(pkg.Dir, t.wanted[pkg])
	}
	return bundle.TypesOnly(t.wanted[pkg]), nil
}

// collect keeps the merged findings that the config wants.
func (t *typedRun) collect() {
	for _, m := range t.merger.findings() {
		f := m.Finding
		r, _ := rule.Lookup(f.Rule)
		label(&f, r)
		if !t.req.admit(m.pkg, &f) {
			continue
		}
		if m.ignored {
			t.ignored++
			continue
		}

		if file := m.pkg.File(f.File); file != nil {
			f.Symbol = source.SymbolAt(file.Syntax(), file.Pos(f.Line, f.Column))
		}
		t.findings = append(t.findings, f)
	}
}

// suppress gives the findings that no directive takes out. A check that is skipped
// goes only after that, so that its directives do not seem idle.
func (t *typedRun) suppress(directives *directive.Ledger) []finding.Finding {
	var others, unused []finding.Finding
	for _, f := range t.findings {
		if _, ok := directive.UnusedNolint(f); ok {
			unused = append(unused, f)
		} else {
			others = append(others, f)
		}
	}

	found := directives.Filter(others)
	found = append(found, directives.Filter(t.unusedNolints(directives, unused))...)
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		r, _ := rule.Lookup(f.Rule)
		return r.Checks != nil && !t.req.reportsCheck(r, f.Check, t.req.configAt(f.File))
	})
}

// ran is Ran for the driver's rules.
func (t *typedRun) ran(name string, f *source.File) bool {
	r, _ := rule.Lookup(name)
	linters := t.req.config(f.Package).Lint
	return t.merger.ran(name, f.Path) && t.req.runsOn(r, f) && (linters == nil || linters.Tests || !f.Test)
}
