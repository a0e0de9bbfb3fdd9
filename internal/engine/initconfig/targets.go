package initconfig

import (
	"context"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// findTargets finds the builds that `targets: auto` would add to this machine's.
// A project may have files for a port that no longer compiles, or that need
// generated code. Those are excluded, since no run could pass with them.
func (d *draft) findTargets(ctx context.Context, set *source.Set, tags []string) (notes []string) {
	base := source.Target{Tags: tags}
	store, _ := cache.Open() // a nil cache holds nothing

	var names []string
	for _, project := range set.Projects {
		packages := set.SelectedIn(project)
		files := slices.DeleteFunc(source.Files(packages), func(f *source.File) bool { return f.Generated() || f.Standalone() })

		// Where the project is broken on this machine too, the targets are not to blame.
		var broken []*source.File
		if targets, _ := source.AutoTargets(files, base); targets != nil && len(notCompiling(ctx, store, base, packages)) == 0 {
			broken = brokenFiles(ctx, store, targets)
		}
		for _, f := range broken {
			names = append(names, source.Rel(set.Root, f.Path))
		}

		targets, _ := source.AutoTargets(slices.DeleteFunc(files, func(f *source.File) bool { return slices.Contains(broken, f) }), base)
		for _, t := range targets {
			d.targets = append(d.targets, t.String())
		}
	}
	if names == nil {
		return nil
	}

	slices.Sort(names)
	for _, name := range names {
		d.unbuildable = append(d.unbuildable, shape(name).glob())
	}
	return []string{"excluded, since their packages do not compile for their platform or tags: " + strings.Join(names, ", ")}
}

// brokenFiles gives the files whose packages do not compile on the targets that were chosen for them.
func brokenFiles(ctx context.Context, store *cache.Cache, targets []*source.AutoTarget) (broken []*source.File) {
	for _, t := range targets {
		failed := notCompiling(ctx, store, t.Target, t.Packages)
		for _, f := range t.Files {
			if slices.Contains(failed, f.Package) {
				broken = append(broken, f)
			}
		}
	}
	return broken
}

// notCompiling checks the types of some packages of one project. The causes are
// left to the gate, which says them for whatever is not excluded.
func notCompiling(ctx context.Context, store *cache.Cache, target source.Target, packages []*source.Package) (failed []*source.Package) {
	types := bundle.TypesOnly([]bundle.Enabled{{Rule: rule.Rule{Needs: rule.Types}}}).Checks
	units, _ := driver.Run(ctx, driver.Job{
		Packages: packages, Tests: true, Env: target.Env(), BuildFlags: target.BuildFlags(), Cache: store,
		Checks: func(*source.Package) []*driver.Check { return types },
	})
	for _, u := range units {
		if !u.Results[0].Complete {
			failed = append(failed, u.Package)
		}
	}
	return failed
}
