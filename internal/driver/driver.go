// Package driver runs go/analysis analyzers over a project without compiling it.
//
// The go command lists the packages, and the driver type-checks them from
// source, dependencies first, on all cores. Each package gets a world of types
// of its own, decoded from the export data of its imports. When it is done only
// its export data and its facts are kept, both as bytes, so memory follows the
// largest packages and not the size of the project.
//
// Export data is written without true positions. Its hash and that of the facts are
// all that an importer's cache key knows of a package, so an edit that changes
// neither is analysed in its own package and nowhere else.
//
// As under go vet, a package with in-package tests is analysed once, with them,
// and its external tests are a second unit. The copies of other packages that
// the go command rebuilds for an external test are not checked again: the test
// decodes the package under test first, and their export data resolves to it.
package driver

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

// A Job is the packages of one project, and what to run on them.
type Job struct {
	// Packages belong to one project.
	Packages []*source.Package
	// Tests has the packages analysed with their tests.
	Tests bool
	// BuildFlags and Env are added to those of the go command.
	BuildFlags, Env []string

	// Facts runs on every dependency, and on the packages that Analyzer passes
	// over. Without it, function bodies outside the project are not read.
	Facts Step
	// Analyzer gives the step for one of the packages, or none. It must produce
	// the same facts as Facts does, and a result that JSON can hold.
	Analyzer func(*source.Package) (Step, error)

	Cache    *cache.Cache
	Progress *progress.Line
}

// A Step is an analyzer to run.
type Step struct {
	Analyzer *analysis.Analyzer
	// Key holds whatever affects the outcome besides the package and this binary.
	Key string
}

// A Unit is the outcome for a package or for its external tests.
type Unit struct {
	Package *source.Package
	// Files are the names of the Go files that are built.
	Files []string
	// Result is that of the analyzer, or nil if it did not run.
	Result json.RawMessage
	// Complete is false if there was an error here or in a dependency.
	Complete bool
}

// Run analyses the job's packages. A package that has no file to build gives no
// unit. The error joins all that went wrong; the units are of use all the same.
func Run(ctx context.Context, job Job) ([]Unit, error) {
	r := &run{Job: job, project: job.Packages[0].Module.Project}
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	var units []Unit
	for _, n := range r.graph.nodes {
		if n.root != nil {
			units = append(units, Unit{n.root, slices.Concat(n.GoFiles, n.CgoFiles), n.result, n.sound})
		}
	}
	return units, r.errors(ctx)
}

// A run is a job under way.
type run struct {
	Job
	project *source.Project
	// imports are packages to load beside the job's, and lenient has all of them
	// read for their declarations only.
	imports []string
	lenient bool

	env gocmd.Settings
	// salt is the part of every key that does not depend on the package.
	salt  cache.Key
	graph *graph
}

// start lists the packages and settles them all. It fails only if it cannot list.
func (r *run) start(ctx context.Context) error {
	r.Progress.Set("listing packages")
	if err := r.readToolchain(ctx); err != nil {
		return err
	}
	packages, err := r.cachedList(ctx)
	if err != nil {
		return err
	}
	r.graph = r.newGraph(packages)
	r.schedule(ctx)
	return nil
}

func (r *run) errors(ctx context.Context) error {
	errs := []error{ctx.Err()}
	for _, n := range r.graph.nodes {
		errs = append(errs, n.err)
	}
	return errors.Join(errs...)
}
