package driver

import (
	"bytes"
	"context"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/qualitygate/qualitygate/internal/source"
)

// Declarations has the types of some packages, for a gate that checks its own
// choice of files against them. No function body is read and cgo does not run,
// so they can be had for any platform; what comes from "C" has the invalid type.
type Declarations struct {
	run *run
	// whole has the packages that were provided or decoded, by import path. To
	// ask for one waits for no check.
	whole sync.Map
	// mu is held to write while export data is decoded, which adds to packages
	// that checks under way may be reading.
	mu       sync.RWMutex
	universe map[string]*types.Package
}

// LoadDeclarations reads the packages with these import paths, by the job's
// build flags, environment and cache. It returns them with an error if only
// some could be read.
func LoadDeclarations(ctx context.Context, project *source.Project, paths []string, job Job) (*Declarations, error) {
	r := &run{Job: job, project: project, imports: distinct(slices.Clone(paths)), declarationsOnly: true}
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	return &Declarations{run: r, universe: map[string]*types.Package{}}, r.errors()
}

// Reaches gives the import paths of all that loaded packages import, directly or not.
func (d *Declarations) Reaches(from ...string) []string {
	var roots []*node
	for _, path := range from {
		if n := d.run.graph.byID[path]; n != nil {
			roots = append(roots, n)
		}
	}

	var paths []string
	for _, n := range below(roots...) {
		paths = append(paths, n.path)
	}
	return distinct(paths)
}

// SeesC reports whether a loaded package may have declarations that come from "C".
func (d *Declarations) SeesC(path string) bool {
	n := d.run.graph.byID[path]
	return n != nil && n.seesC
}

// Provide has the caller's own package stand for its import path, also in the
// declarations of the packages that are imported after it.
func (d *Declarations) Provide(pkg *types.Package) { d.whole.Store(pkg.Path(), pkg) }

// Check type-checks files, with the importer and the sizes of the build. It goes
// on after errors. It is safe for concurrent use.
func (d *Declarations) Check(ctx context.Context, config types.Config, path string, files []*ast.File, info *types.Info) (*types.Package, []types.Error) {
	imported := importer{"unsafe": types.Unsafe}
	for _, spelled := range ImportsOf(files) {
		imported[spelled] = d.Import(ctx, d.resolve(path, spelled))
	}

	d.mu.RLock()
	defer d.mu.RUnlock()
	config.Importer, config.Sizes, config.FakeImportC = imported, d.run.sizes, true
	return typeCheck(config, path, d.run.project.Set.Fset, files, info)
}

// resolve follows the standard library's vendoring.
func (d *Declarations) resolve(from, spelled string) string {
	if n := d.run.graph.byID[from]; n != nil && n.imports[spelled] != nil {
		return n.imports[spelled].path
	}
	return spelled
}

// Import gives a package that was loaded or provided, or nil.
func (d *Declarations) Import(ctx context.Context, path string) *types.Package {
	if pkg, ok := d.whole.Load(path); ok {
		return pkg.(*types.Package)
	}
	n := d.run.graph.byID[path]
	if n == nil || !n.exported {
		return nil
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	for path, pkg := range d.whole.Range {
		d.universe[path.(string)] = pkg.(*types.Package)
	}
	pkg, _ := d.run.decode(ctx, n, d.run.project.Set.Fset, d.universe) // its importer says that it is missing
	if pkg != nil {
		d.Provide(pkg)
	}
	return pkg
}

// decode adds a processed node's export data to a universe.
func (r *run) decode(ctx context.Context, n *node, fset *token.FileSet, universe map[string]*types.Package) (*types.Package, error) {
	p, err := r.payloadOf(ctx, n)
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(bytes.NewReader(p.Export), fset, universe, n.path)
}

// ImportsOf gives the paths that the files import, less "C" and "unsafe".
func ImportsOf(files []*ast.File) []string {
	var paths []string
	for _, f := range files {
		for _, spec := range f.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); path != "C" && path != "unsafe" && path != "" {
				paths = append(paths, path)
			}
		}
	}
	return distinct(paths)
}

// An importer has a package's imports, by the paths that its source spells.
type importer map[string]*types.Package

func (m importer) Import(path string) (*types.Package, error) {
	if pkg := m[path]; pkg != nil {
		return pkg, nil
	}
	return nil, errors.New("it does not load in this build")
}
