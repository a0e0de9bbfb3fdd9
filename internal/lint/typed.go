package lint

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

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
	// built has the paths of the files that are built, each with the names of the
	// rules that ran on it.
	built map[string]map[string]bool
	// inGoMod has the findings in go.mod files, which each package of the module repeats.
	inGoMod map[goModFinding]bool
}

type goModFinding struct {
	place         finding.Place
	rule, message string
}

func newTypedRun(req Request) *typedRun {
	t := &typedRun{
		req: req, wanted: map[*source.Package][]Enabled{}, builder: bundle.NewBuilder(&req.Set.Snapshot),
		built: map[string]map[string]bool{}, inGoMod: map[goModFinding]bool{},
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

	for _, project := range t.req.Set.Projects {
		packages := slices.DeleteFunc(t.req.Set.SelectedIn(project), func(p *source.Package) bool { return t.wanted[p] == nil })
		if len(packages) > 0 {
			t.runProject(ctx, packages, store)
		}
	}
}

func (t *typedRun) runProject(ctx context.Context, packages []*source.Package, store *cache.Cache) {
	var mu sync.Mutex
	plans := map[*source.Package]*bundle.Plan{}
	job := driver.Job{
		Packages: packages, Tests: true, Substitutes: bundle.Substitutes, Cache: store, Progress: t.req.Progress,
		Checks: func(pkg *source.Package) []*driver.Check {
			plan, err := t.plan(pkg)
			mu.Lock()
			defer mu.Unlock()
			plans[pkg], t.errs = plan, append(t.errs, err)
			return plan.Checks
		},
	}
	if t.req.Tags != "" {
		job.BuildFlags = []string{"-tags=" + t.req.Tags}
	}

	units, err := driver.Run(ctx, job)
	t.errs = append(t.errs, err)
	for _, u := range units {
		outcome, err := plans[u.Package].Outcome(u.Results)
		t.errs = append(t.errs, err)
		t.add(u.Package, u.Files, outcome)
	}
}

// plan gives the checks for a package. One that is all generated only has to compile.
func (t *typedRun) plan(pkg *source.Package) (*bundle.Plan, error) {
	if len(pkg.Assembly) == 0 && !slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return !f.Generated() }) {
		return bundle.TypesOnly(t.wanted[pkg]), nil
	}
	return t.builder.Plan(pkg.Dir, t.wanted[pkg])
}

// add takes in the outcome for some files of a package.
func (t *typedRun) add(pkg *source.Package, names []string, outcome bundle.Outcome) {
	for _, name := range names {
		t.built[filepath.Join(pkg.Dir, name)] = outcome.Ran
	}

	suppression, _ := rule.Lookup(rule.Suppression)
	for _, d := range outcome.Diagnostics {
		f := d.In(pkg.Dir)
		f.Package = pkg.ImportPath
		file := pkg.File(f.File) // nil for assembly and go.mod
		switch {
		case file != nil && file.Generated(), t.req.excluded(pkg, f.File):
		case f.Rule == rule.Suppression && !t.req.runs(suppression, pkg.Module):
		case d.Ignored:
			t.ignored++
		case filepath.Base(f.File) == "go.mod":
			t.addToModule(pkg.Module, f)
		default:
			if file != nil {
				f.Symbol = source.SymbolAt(file.Syntax(), file.Pos(f.Line, f.Column))
			}
			t.findings = append(t.findings, f)
		}
	}
}

// addToModule takes in a finding in go.mod, once.
func (t *typedRun) addToModule(m *source.Module, f finding.Finding) {
	if id := (goModFinding{f.Place, f.Rule, f.Message}); !t.inGoMod[id] {
		t.inGoMod[id], f.Package = true, m.Path
		t.findings = append(t.findings, f)
	}
}

func (t *typedRun) ran(name string, f *source.File) bool { return t.built[f.Path][name] }
