package typeload

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"go/version"
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// release is the Go whose go1.N tags choose a module's files, unless its go.mod
// names a later one. The toolchain's own would change the API with every
// upgrade, and so would a change to this constant.
const release = "go1.26"

// plan makes a unit of every own package that the roots need, and loads the rest.
func (b *Build) plan(ctx context.Context) (err error) {
	// A dependency can import an own package, and that one more dependencies.
	var foreign []string
	for wanted := b.unplanned(b.req.Roots); len(wanted) > 0; wanted = b.unplanned(b.foreign.Reaches(foreign...)) {
		for len(wanted) > 0 {
			var imports []string
			for _, u := range parallel.Map(wanted, b.newUnit) {
				b.units[u.source.ImportPath], imports = u, append(imports, u.imports...)
			}
			wanted = b.unplanned(imports)
			foreign = append(foreign, slices.DeleteFunc(imports, func(path string) bool { return b.sources[path] != nil })...)
		}
		if b.foreign, err = b.declarations(ctx, foreign); err != nil {
			return err
		}
	}

	for _, u := range b.units {
		b.link(u)
	}

	done := map[*unit]bool{}
	for _, u := range b.sorted() {
		if err := u.cycle(nil, done); err != nil {
			return err
		}
	}
	return nil
}

// unplanned gives the own packages among the paths that have no unit yet.
func (b *Build) unplanned(paths []string) (packages []*source.Package) {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if b.sources[path] != nil && b.units[path] == nil {
			packages = append(packages, b.sources[path])
		}
	}
	return packages
}

func (b *Build) sorted() (units []*unit) {
	for _, path := range slices.Sorted(maps.Keys(b.units)) {
		units = append(units, b.units[path])
	}
	return units
}

func (b *Build) newUnit(pkg *source.Package) *unit {
	build := build.Context{GOOS: b.goos, GOARCH: b.goarch, Compiler: "gc", CgoEnabled: true, BuildTags: b.req.Tags}
	latest := slices.MaxFunc([]string{release, language(pkg.Module)}, version.Compare)
	for n := 1; version.Compare(fmt.Sprint("go1.", n), latest) <= 0; n++ {
		build.ReleaseTags = append(build.ReleaseTags, fmt.Sprint("go1.", n))
	}

	u := &unit{source: pkg}
	for _, f := range pkg.Files {
		if f.Test {
			continue
		}
		switch built, err := build.MatchFile(pkg.Dir, f.Name()); {
		case err == nil && !built:
		case f.Err() != nil:
			u.errs = append(u.errs, f.Err())
		case err != nil:
			u.errs = append(u.errs, finding.Problemf(f.Path, 0, "%v", err))
		default:
			u.Syntax = append(u.Syntax, f.Syntax())
		}
	}
	u.imports = driver.ImportsOf(u.Syntax)
	return u
}

// language gives the version of Go that a module is written in.
func language(m *source.Module) string {
	if m.File.Go == nil {
		return "go1.16" // as the go command assumes
	}
	return version.Lang("go" + m.File.Go.Version)
}

// link finds the units that must be checked before u.
func (b *Build) link(u *unit) {
	for _, path := range slices.Concat(u.imports, b.foreign.Reaches(u.imports...)) {
		switch dep := b.units[path]; {
		case dep == nil:
		case dep.Syntax == nil && dep.errs == nil:
			u.errs = append(u.errs, fmt.Errorf("%s imports %s, which has no files for %s", u.source.ImportPath, path, b.req.Platform))
		default:
			u.needs = append(u.needs, dep)
		}
	}
}

// cycle finds an import cycle, on which checking would hang.
func (u *unit) cycle(path []string, done map[*unit]bool) error {
	if i := slices.Index(path, u.source.ImportPath); i >= 0 {
		return errors.New("import cycle: " + strings.Join(append(path[i:], path[i]), " imports "))
	}
	if done[u] {
		return nil
	}
	done[u] = true
	for _, dep := range u.needs {
		if err := dep.cycle(append(path, u.source.ImportPath), done); err != nil {
			return err
		}
	}
	return nil
}
