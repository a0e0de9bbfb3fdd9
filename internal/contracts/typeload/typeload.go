// Package typeload type-checks a project's own packages for any platform, against
// the declarations that the driver has of their dependencies. It chooses their
// files itself and runs no C compiler, so its result does not depend on the machine.
package typeload

import (
	"context"
	"errors"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A Request names packages, and the build to see them in.
type Request struct {
	Project *source.Project
	// Own are the packages that are checked whole, if a root needs them. Of all
	// others only the declarations are read.
	Own []*source.Package
	// Roots are import paths of own packages. One that has no file in this build is left out.
	Roots []string
	// Platform is GOOS/GOARCH.
	Platform string
	Tags     []string
	Cache    *cache.Cache
}

// A Package is an own package, checked. What it takes from "C" has the invalid type.
type Package struct {
	Types *types.Package
	// Syntax has comments, and positions in the source set's file set.
	Syntax []*ast.File
}

// A Build is the roots and all that they need.
type Build struct {
	// Own has the own packages among them, by import path.
	Own map[string]Package

	req          Request
	goos, goarch string
	sources      map[string]*source.Package
	units        map[string]*unit
	foreign      *driver.Declarations
	cores        chan struct{}
}

// A unit is an own package on its way to being checked.
type unit struct {
	Package
	source  *source.Package
	imports []string
	// needs are the units that it imports, itself or through a dependency.
	needs []*unit
	once  sync.Once
	errs  []error
	// broken is set if it or an import has errors, whose echoes would only confuse.
	broken bool
	// seesC is set if it uses cgo, or an import outside of the standard library does.
	seesC bool
}

// Load checks the roots. Code that does not type-check is an error.
func Load(ctx context.Context, req Request) (*Build, error) {
	b := &Build{Own: map[string]Package{}, req: req, sources: map[string]*source.Package{}, units: map[string]*unit{},
		cores: make(chan struct{}, runtime.GOMAXPROCS(0))}
	b.goos, b.goarch, _ = strings.Cut(req.Platform, "/")
	for _, pkg := range req.Own {
		b.sources[pkg.ImportPath] = pkg
	}

	if err := b.plan(ctx); err != nil {
		return nil, err
	}
	b.checkAll(ctx, slices.Collect(maps.Values(b.units)))

	errs := []error{ctx.Err()}
	for _, u := range b.sorted() {
		errs = append(errs, u.errs...)
		if u.Types != nil {
			b.Own[u.source.ImportPath] = u.Package
		}
	}
	return b, errors.Join(errs...)
}

// Foreign gives the declarations of a package that is not an own one, or nil if
// they are not at hand. The build need not use it.
func (b *Build) Foreign(ctx context.Context, path string) *types.Package {
	if b.sources[path] != nil {
		return nil
	}
	if pkg := b.foreign.Import(ctx, path); pkg != nil {
		return pkg
	}
	more, err := b.declarations(ctx, []string{path})
	if err != nil {
		return nil
	}
	return more.Import(ctx, path)
}

func (b *Build) declarations(ctx context.Context, paths []string) (*driver.Declarations, error) {
	return driver.LoadDeclarations(ctx, b.req.Project, paths, driver.Job{
		BuildFlags: []string{"-tags=" + strings.Join(b.req.Tags, ",")},
		Env:        []string{"GOOS=" + b.goos, "GOARCH=" + b.goarch, "CGO_ENABLED=1"},
		Cache:      b.req.Cache,
	})
}

func (b *Build) checkAll(ctx context.Context, units []*unit) {
	var wg sync.WaitGroup
	for _, u := range units {
		wg.Go(func() { u.once.Do(func() { b.check(ctx, u) }) })
	}
	wg.Wait()
}

func (b *Build) check(ctx context.Context, u *unit) {
	b.checkAll(ctx, u.needs)
	b.cores <- struct{}{}
	defer func() { <-b.cores }()

	u.broken = u.errs != nil || slices.ContainsFunc(u.needs, func(dep *unit) bool { return dep.broken })
	if u.broken || u.Syntax == nil {
		return
	}

	u.seesC = slices.ContainsFunc(u.Syntax, importsC) || slices.ContainsFunc(u.imports, b.foreign.SeesC) ||
		slices.ContainsFunc(u.needs, func(dep *unit) bool { return dep.seesC })
	config := types.Config{GoVersion: language(u.source.Module), IgnoreFuncBodies: u.seesC}

	var errs []types.Error
	u.Types, errs = b.foreign.Check(ctx, config, u.source.ImportPath, u.Syntax, nil)
	for _, e := range errs {
		if u.counts(e) {
			u.errs = append(u.errs, finding.Problem{Place: finding.At(e.Fset, e.Pos), Message: e.Msg})
		}
	}
	u.broken = u.errs != nil
	b.foreign.Provide(u.Types)
}

func importsC(f *ast.File) bool {
	return slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}

// mismatch matches what the checker says where it needs a C type's definition.
var mismatch = regexp.MustCompile(`invalid type|cannot convert|cannot use|invalid operation`)

// counts reports whether an error is a fault of the code, and not an effect of
// what we cannot see.
func (u *unit) counts(e types.Error) bool { return !u.seesC || !mismatch.MatchString(e.Msg) }
