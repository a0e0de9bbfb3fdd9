// Package typeload type-checks packages from source for any platform. It compiles
// nothing and runs no C compiler, so its result does not depend on the machine.
package typeload

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Request names packages, and the build to see them in.
type Request struct {
	Project *source.Project
	// Own are the packages that are checked whole, if a root needs them. Of all
	// others only the declarations are read.
	Own []*source.Package
	// Roots are import paths. An own one that has no file in this build is left out.
	Roots []string
	// Platform is GOOS/GOARCH.
	Platform string
	Tags     []string
}

// A Package is a checked package. What it takes from "C" has the invalid type.
type Package struct {
	Types *types.Package
	// Syntax is set for an own package. It has comments, and positions in the
	// source set's file set.
	Syntax []*ast.File
}

// Load gives the roots and what they need, by import path. Code that does not
// type-check is an error.
func Load(ctx context.Context, req Request) (map[string]Package, error) {
	goos, goarch, _ := strings.Cut(req.Platform, "/")
	l := &loader{
		Request: req, goos: goos, goarch: goarch, fset: req.Project.Set.Fset,
		units: map[string]*unit{}, cores: make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	roots, err := l.plan(ctx)
	if err != nil {
		return nil, err
	}
	l.checkAll(ctx, roots)
	loaded, errs := map[string]Package{}, []error{ctx.Err()}
	for _, path := range slices.Sorted(maps.Keys(l.units)) {
		u := l.units[path]
		if errs = append(errs, u.errs...); u.Types != nil {
			loaded[path] = u.Package
		}
	}
	return loaded, errors.Join(errs...)
}

type loader struct {
	Request
	goos, goarch string
	fset         *token.FileSet
	units        map[string]*unit
	cores        chan struct{}
}

// A unit is a package on its way to being checked.
type unit struct {
	Package
	listed
	own  *source.Package
	once sync.Once
	errs []error
	// broken is set if it or an import has errors, whose echoes would only confuse.
	broken bool
	// trusted is set for a dependency that may be written in a later Go than we
	// know. Its errors are not reported.
	trusted bool
	// fromC is set if it uses cgo, or an import does.
	fromC bool
}

func (l *loader) checkAll(ctx context.Context, units []*unit) {
	var wg sync.WaitGroup
	for _, u := range units {
		wg.Go(func() { u.once.Do(func() { l.check(ctx, u) }) })
	}
	wg.Wait()
}

func (l *loader) check(ctx context.Context, u *unit) {
	l.cores <- struct{}{}
	files := l.files(u)
	needed := l.needs(u, files)
	<-l.cores
	l.checkAll(ctx, needed)
	if u.broken = u.errs != nil || ctx.Err() != nil || slices.ContainsFunc(needed, func(dep *unit) bool { return dep.broken }); u.broken {
		return
	}
	l.cores <- struct{}{}
	defer func() { <-l.cores }()

	cgo := slices.ContainsFunc(files, func(f *ast.File) bool { return slices.Contains(imports(f), "C") })
	u.fromC = cgo && !u.Standard || slices.ContainsFunc(needed, func(dep *unit) bool { return dep.fromC })
	config := types.Config{
		Importer: importer{l, u, needed}, Sizes: types.SizesFor("gc", l.goarch),
		FakeImportC: true, IgnoreFuncBodies: u.own == nil || u.fromC,
		Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			if u.counts(e, cgo) {
				u.errs = append(u.errs, finding.Problem{Place: finding.At(l.fset, e.Pos), Message: e.Msg})
			}
		},
	}
	if u.own != nil {
		config.GoVersion = language(u.own.Module)
	}
	u.Types, _ = config.Check(u.ImportPath, l.fset, files, nil)
	u.broken = u.errs != nil
}

// mismatch matches what the checker says where it needs a C type's definition.
var mismatch = regexp.MustCompile(`invalid type|cannot convert|cannot use|invalid operation`)

// counts reports whether an error is a fault of the code, and not an effect of
// what we cannot see. A message that begins with a tab continues another.
func (u *unit) counts(e types.Error, cgo bool) bool {
	unseen := u.trusted || cgo && u.own == nil || u.fromC && mismatch.MatchString(e.Msg)
	return !unseen && !strings.HasPrefix(e.Msg, "\t")
}

type importer struct {
	*loader
	from   *unit
	needed []*unit
}

// Import gives an empty package for one that only unread function bodies use.
func (i importer) Import(path string) (*types.Package, error) {
	switch dep := i.imported(i.from, path); {
	case path == "unsafe":
		return types.Unsafe, nil
	case dep == nil:
		return nil, fmt.Errorf("it has no files for %s", i.Platform)
	case slices.Contains(i.needed, dep):
		return dep.Types, nil
	default:
		empty := types.NewPackage(path, dep.Name)
		empty.MarkComplete()
		return empty, nil
	}
}
