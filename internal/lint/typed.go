package lint

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A typedRun gathers what vet and staticcheck found, before directives.
type typedRun struct {
	req      Request
	findings []finding.Finding
	// ignored counts what //lint:ignore took out.
	ignored  int
	errs     []error
	warnings []string

	// wanted has the packages to check, with the rules that the request selects.
	wanted map[*source.Package][]rule.Rule
	// enabled has those of the rules that staticcheck.conf leaves on.
	enabled sync.Map
	// built has the paths of the files that are built: true where all went well.
	built map[string]bool
}

func newTypedRun(req Request) *typedRun {
	t := &typedRun{req: req, wanted: map[*source.Package][]rule.Rule{}, built: map[string]bool{}}
	for _, m := range req.Set.Modules() {
		rules := slices.DeleteFunc(slices.Clone(rule.Rules()), func(r rule.Rule) bool { return r.Analyzer == nil || !req.runs(r, m) })
		// Types of a later Go would only add confusing errors to the one that says so.
		if len(rules) == 0 || m.TooNew() != nil {
			continue
		}
		for _, pkg := range req.Set.Selected {
			if pkg.Module == m && slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return !req.excluded(pkg, f.Path) }) {
				t.wanted[pkg] = rules
			}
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
	var all []rule.Rule
	for _, r := range rule.Rules() {
		if r.Analyzer != nil && slices.ContainsFunc(t.req.Set.Modules(), func(m *source.Module) bool { return t.req.runs(r, m) }) {
			all = append(all, r)
		}
	}
	job := driver.Job{
		Packages: packages, Tests: true, Cache: store, Progress: t.req.Progress,
		Analyzer: func(pkg *source.Package) (driver.Step, error) { return t.step(pkg, all) },
	}
	if t.req.Tags != "" {
		job.BuildFlags = []string{"-tags=" + t.req.Tags}
	}
	if makers := bundle.FactMakers(all); makers != nil {
		job.Facts = driver.Step{Analyzer: bundle.New(nil, all), Key: fmt.Sprint(makers)}
	}
	units, err := driver.Run(ctx, job)
	t.errs = append(t.errs, err)
	for _, u := range units {
		var outcome bundle.Outcome
		if u.Result != nil {
			t.errs = append(t.errs, json.Unmarshal(u.Result, &outcome))
		}
		t.add(u.Package, u.Files, outcome, u.Complete)
	}
}

// step gives the analyzer for a package, or none if it is all generated.
func (t *typedRun) step(pkg *source.Package, all []rule.Rule) (driver.Step, error) {
	if len(pkg.Assembly) == 0 && !slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return !f.Generated() }) {
		return driver.Step{}, nil
	}
	rules, settings, err := bundle.Configured(t.wanted[pkg], t.req.Only, pkg.Dir)
	if err != nil {
		return driver.Step{}, err
	}
	t.enabled.Store(pkg, rules)
	var key strings.Builder
	for _, r := range rules {
		key.WriteString(r.Name + " ")
	}
	return driver.Step{Analyzer: bundle.New(rules, all), Key: cmp.Or(key.String()+settings, "none")}, nil
}

// add takes in the outcome for some files of a package.
func (t *typedRun) add(pkg *source.Package, names []string, outcome bundle.Outcome, complete bool) {
	for _, name := range names {
		t.built[filepath.Join(pkg.Dir, name)] = complete
	}
	suppression, _ := rule.Lookup(rule.Suppression)
	for _, d := range outcome {
		f := d.In(pkg.Dir)
		f.Package = pkg.ImportPath
		file := pkg.File(f.File) // nil for assembly
		switch {
		case file != nil && file.Generated(), t.req.excluded(pkg, f.File):
		case f.Rule == rule.Suppression && (!complete || !t.req.runs(suppression, pkg.Module)):
		case d.Ignored:
			t.ignored++
		default:
			if file != nil {
				f.Symbol = source.SymbolAt(file.Syntax(), file.Pos(f.Line, f.Column))
			}
			t.findings = append(t.findings, f)
		}
	}
}

func (t *typedRun) ran(name string, f *source.File) bool {
	rules, _ := t.enabled.Load(f.Package)
	enabled, _ := rules.([]rule.Rule)
	return t.built[f.Path] && slices.ContainsFunc(enabled, func(r rule.Rule) bool { return r.Name == name })
}
