package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A build is the packages of one project that the driver loads together for a target.
type build struct {
	target   source.Target
	tests    bool
	packages []*source.Package
	// named says that the config has other targets too, so findings name theirs.
	named bool
}

// builds gives the work for the packages that have rules to run. The modules of a
// workspace that share a config are loaded together.
func (t *typedRun) builds() []build {
	var all []build
	for _, project := range t.req.Set.Projects {
		left := slices.DeleteFunc(t.req.Set.SelectedIn(project), func(p *source.Package) bool { return t.wanted[p] == nil })
		for len(left) > 0 {
			cfg := t.req.config(left[0])
			peers := slices.DeleteFunc(slices.Clone(left), func(p *source.Package) bool { return t.req.config(p) != cfg })
			left = slices.DeleteFunc(left, func(p *source.Package) bool { return t.req.config(p) == cfg })
			all = append(all, t.buildsUnder(cfg, peers)...)
		}
	}
	return all
}

func (t *typedRun) buildsUnder(cfg *config.Config, packages []*source.Package) []build {
	tags, tests := slices.Concat(source.Tags(t.req.Tags), cfg.Tags), true
	if cfg.Lint != nil {
		tags, tests = append(tags, cfg.Lint.Tags...), cfg.Lint.Tests
	}

	listed := cfg.ListedTargets()
	if len(listed) == 0 {
		listed = []source.Target{{}}
	}
	var all []build
	for _, target := range listed {
		target = target.With(tags...)
		if !slices.ContainsFunc(all, func(b build) bool { return b.target.String() == target.String() }) {
			all = append(all, build{target, tests, packages, len(listed) > 1 || cfg.AutoTargets()})
		}
	}
	if cfg.AutoTargets() {
		all = append(all, t.autoBuilds(all[0])...)
	}
	return all
}

// autoBuilds gives the targets that build the files which the first does not. Each has
// only the packages with such a file, since the others may not compile for it.
func (t *typedRun) autoBuilds(first build) []build {
	files := slices.DeleteFunc(source.Files(first.packages), func(f *source.File) bool {
		return f.Generated() || f.Standalone() || f.Test && !first.tests || t.req.excluded(f.Package, f.Path)
	})
	targets, unbuilt := source.AutoTargets(files, first.target)

	var names []string
	for _, f := range unbuilt {
		names = append(names, source.Rel(t.req.Set.Dir, f.Path))
	}
	if names != nil {
		slices.Sort(names)
		t.warnings = append(t.warnings, fmt.Sprintf("no target builds %s: %s", spelling.Count(len(names), "file"), strings.Join(names, ", ")))
	}

	var all []build
	for _, target := range targets {
		all = append(all, build{target.Target, first.tests, target.Packages, true})
	}
	return all
}

// otherTargets reports whether a config has targets that may build other files of a package.
func otherTargets(cfg *config.Config, pkg *source.Package) bool {
	return (cfg.AutoTargets() || len(cfg.ListedTargets()) > 1) &&
		slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return f.Constraint() != nil && !f.Standalone() })
}
