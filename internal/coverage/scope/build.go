package scope

import (
	"context"
	"fmt"
	"slices"

	"go/types"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// A Build is a scope as the user's go command builds it.
type Build struct {
	Context record.Context
	// Goflags is the value of `go env GOFLAGS`, less Cover.
	Goflags Flags
	// Cover has the flags in GOFLAGS that turn on Go's own coverage.
	Cover Flags
	// ModCache is the value of `go env GOMODCACHE`, which is empty without a home.
	ModCache string
	GOROOT   string
	// Files has every file of the scope.
	Files map[*source.File]Compiled
	// Listed has the selected packages that have a file to build or a test to run.
	Listed map[*source.Package]bool
}

// Compiled is what a build makes of one file.
type Compiled struct {
	// Built is false for a file that build constraints rule out.
	Built bool
	// Items are those of the file, with the initial states that its constants give them.
	Items []item.Item
}

// Initial gives the states of a file's items before anything has run.
func (c Compiled) Initial() []item.State {
	states := item.Initial(c.Items)
	for i, state := range states {
		if !c.Built && state == item.Missed {
			states[i] = item.Unbuilt
		}
	}
	return states
}

// Build finds out which files are built and what is constant in them, under those
// of go test's flags that bear on it. Code that does not compile is an error.
func (s *Scope) Build(ctx context.Context, flags Flags) (*Build, error) {
	return s.BuildWith(ctx, flags, func(*source.Package, []*File, Checker) {})
}

// A Checker gives all that go/types knows of a package's files that are built.
type Checker func() (*types.Package, *types.Info)

// A Visitor gets a package, with those of its files that count and are built.
type Visitor func(*source.Package, []*File, Checker)

// BuildWith is Build, and also visits each selected package, several at once.
func (s *Scope) BuildWith(ctx context.Context, flags Flags, visit Visitor) (*Build, error) {
	job := driver.Job{BuildFlags: s.Loading(flags).Words()}
	if !s.NoCache {
		job.Cache, _ = cache.Open() // a nil cache holds nothing
		defer job.Cache.Trim()
	}
	b := &Build{Files: map[*source.File]Compiled{}, Listed: map[*source.Package]bool{}}
	for _, p := range s.Set.Projects {
		decls, err := s.load(ctx, p, job, b, visit)
		if err != nil {
			return nil, err
		}
		b.Cover, b.Goflags = parseGoflags(decls.Setting("GOFLAGS")).Split(CoverFlags...)
		b.ModCache, b.GOROOT = decls.Setting("GOMODCACHE"), decls.Setting("GOROOT")
		b.Context = record.Context{GOOS: decls.Setting("GOOS"), GOARCH: decls.Setting("GOARCH"), Cgo: decls.Setting("CGO_ENABLED") == "1",
			Tags: slices.Concat(b.Goflags, flags).tags()}
	}
	return b, nil
}

// Loading gives the flags that decide which files are built, in a form that holds
// in any directory.
func (s *Scope) Loading(flags Flags) Flags {
	files, flags := flags.Split("modfile", "overlay")
	flags, _ = flags.Split("tags", "race", "msan", "asan", "mod", "compiler")
	for _, f := range files {
		flags = append(flags, Flag{Words: []string{"-" + f.Name + "=" + s.Abs(f.Value)}})
	}
	return flags
}

// load adds the selected packages of one project to the build.
func (s *Scope) load(ctx context.Context, p *source.Project, job driver.Job, b *Build, visit Visitor) (*driver.Declarations, error) {
	packages := s.Set.SelectedIn(p)
	var paths []string
	for _, pkg := range packages {
		paths = append(paths, pkg.ImportPath)
	}
	// A package that does not load shows as a type error in those that import it.
	decls, err := driver.LoadDeclarations(ctx, p, paths, job)
	if decls == nil {
		return nil, err
	}
	checked := parallel.Map(packages, func(pkg *source.Package) *typed { return s.typesOf(ctx, pkg, decls, job.Cache) })
	var suspects []string
	for _, t := range checked {
		if t.suspect {
			suspects = append(suspects, t.ImportPath)
		}
	}
	// go/types also stumbles over what comes from C or from an overlay, so the
	// compiler has the last word. With -export, go list runs it and writes nothing.
	for _, batch := range gocmd.Batches(suspects, job.BuildFlags) {
		list := slices.Concat([]string{"list", "-export", "-buildvcs=false"}, job.BuildFlags, batch)
		if _, err := (gocmd.Command{Dir: s.Dir(p), Env: s.Env(p)}).Output(ctx, list...); err != nil {
			return nil, fmt.Errorf("the code does not build: %w", err)
		}
	}
	for _, t := range checked {
		t.remember(job.Cache)
		b.Listed[t.Package] = !t.empty
		for _, f := range t.counted {
			b.Files[f.File] = Compiled{!slices.Contains(t.ruledOut, f.Name()), t.files[f.Name()].apply(f.Items)}
		}
	}

	parallel.Each(checked, func(t *typed) {
		built := slices.DeleteFunc(slices.Clone(t.counted), func(f *File) bool { return !b.Files[f.File].Built })
		visit(t.Package, built, func() (*types.Package, *types.Info) { return t.checkFully(ctx, decls) })
	})
	return decls, nil
}
