// Package driver runs go/analysis analyzers over a project without compiling it.
//
// The go command lists the packages, and the driver type-checks them from
// source, dependencies first, on all cores. Each package gets types of its own,
// decoded from the export data of its imports. When it is done only its export
// data and its facts are kept, so memory follows the largest packages and not
// the size of the project.
//
// Types, the facts of each producer and the result of each check are cached
// under keys of their own. A package's types depend on its files and on its
// imports' export data, which does not change when lines move. Facts and results
// depend on that too, and on the imported facts of just the producers that they
// use. So an edit to a function's body is mostly analysed in its own package and
// nowhere else, and one more check runs only that check and its producers.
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
	"go/types"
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

	// Checks gives what to run on one of the packages. It is called concurrently.
	Checks      func(*source.Package) []*Check
	Substitutes Substitutes

	Cache    *cache.Cache
	Progress *progress.Line
}

// Substitutes has functions that run in the place of some analyzers' own.
type Substitutes map[*analysis.Analyzer]func(*analysis.Pass) (any, error)

// A Check is some analyzers whose result on a package is cached as one.
type Check struct {
	// Key hashes whatever affects the result besides the package and this binary,
	// with go.mod if an analyzer may read that.
	Key cache.Key
	// Typed is false for a check that needs syntax only. Its passes have no
	// TypesInfo, a Pkg with nothing in it, and cgo's input rather than its output.
	Typed bool
	// ReadsImports says that the result depends on the text of imported packages.
	// Such a check must be Typed.
	ReadsImports bool

	Analyzers []*analysis.Analyzer
	// Producers has all with facts among the analyzers and what they require.
	Producers []*Producer
	// Collect makes the result from the output of each analyzer. JSON must be able
	// to hold it. It is nil if there is nothing to say.
	Collect func(pass *analysis.Pass, outputs []Output) any
}

// A Producer is an analyzer with facts, which therefore runs on dependencies too.
type Producer struct {
	Analyzer *analysis.Analyzer
	// Key is the same only for producers that give the same facts.
	Key cache.Key
	// Shallow lets dependencies be pruned, as rule.Rule.ShallowFacts explains.
	Shallow bool
	// Upstream has the producers that it requires, directly or not.
	Upstream []*Producer
}

// AddProducer appends a producer, unless one in the list gives the same facts.
func AddProducer(list []*Producer, p *Producer) []*Producer {
	if slices.ContainsFunc(list, func(q *Producer) bool { return q.Key == p.Key }) {
		return list
	}
	return append(list, p)
}

// A Unit is the outcome for a package or for its external tests.
type Unit struct {
	Package *source.Package
	// Files are the names of the Go files that are built.
	Files []string
	// Results has one for each of the package's checks.
	Results []Result
}

// A Result is what a check gave.
type Result struct {
	// Data is empty if Collect gave nil, or did not run.
	Data json.RawMessage
	// Complete is false if an analyzer failed, or could not see all that it needs.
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
			units = append(units, Unit{n.root, slices.Concat(n.GoFiles, n.CgoFiles), n.results})
		}
	}
	return units, r.errors()
}

// A run is a job under way.
type run struct {
	Job
	project *source.Project
	// imports are packages to load beside the job's.
	imports []string
	// declarationsOnly has no function body read, and cgo not run.
	declarationsOnly bool

	env   gocmd.Settings
	sizes types.Sizes
	// salt is the part of every key that does not depend on the package.
	salt  cache.Key
	graph *graph
}

// start lists the packages and processes them all. It fails only if it cannot
// list them, or is interrupted.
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
	defer r.showPlatform()()
	return r.schedule(ctx)
}

func (r *run) errors() error {
	var errs []error
	for _, n := range r.graph.nodes {
		errs = append(errs, n.err)
	}
	return errors.Join(errs...)
}
