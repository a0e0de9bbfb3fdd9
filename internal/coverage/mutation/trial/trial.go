// Package trial finds out which mutants the tests kill.
//
// Each package's tests are built once, with all mutants behind switches. They run once
// without a mutant, together and then one by one, which shows what each test reaches.
// A mutant then meets only the tests that reach it, the likeliest first.
//
// The plain way, a patch and go test, is the measure of exactness. So a mutant survives
// only a run of the tests together, where one can leave state for another, and a
// kill counts only if the test passes without the mutant and fails with it twice.
package trial

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/qualitygate/qualitygate/internal/coverage/measure"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/switches"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

// A Request says which mutants to try.
type Request struct {
	Mutants []*mutant.Mutant
	Build   *scope.Build
	// Flags are for go test.
	Flags scope.Flags
	// FindIdle also looks for tests that kill none of the mutants that they reach.
	FindIdle bool
	// Thorough lets a mutant survive only all tests of a package, even slow ones that do not reach it.
	Thorough bool
	// MaxMemory is in bytes, for each process. Keep is what the sandbox shares.
	MaxMemory uint64
	Keep      []string
	// Always picks the packages whose verdicts are never reused.
	Always func(*source.Package) bool
	// Outputs are the files that the run writes.
	Outputs  []string
	Progress *progress.Line
}

// A Status is what became of a mutant.
type Status string

// The statuses. Ignored is for a mutant that a directive keeps from being tried.
const (
	Killed    Status = "killed"
	Survived  Status = "survived"
	Uncovered Status = "uncovered"
	Ignored   Status = "ignored"
)

// A Verdict is the status of a mutant, and for a survivor the tests that reached it.
// A test without a name stands for its package, where none reaches the mutant alone.
type Verdict struct {
	Status Status        `json:"status"`
	Tests  []record.Test `json:"tests,omitempty"`
}

// A Result is what a run has shown.
type Result struct {
	// Verdicts are keyed by ID.
	Verdicts map[string]Verdict
	// Idle has the tests that reach mutants and kill none.
	Idle []record.Test
	// Ran and Reused have the import paths of the packages with tests, in order.
	Ran, Reused []string
	Warnings    []string
}

// A runner is one request under way.
type runner struct {
	Request
	scope  *scope.Scope
	suites []*suite
	result Result
	// digests stands for the mutants of each package, by import path.
	digests map[string]string

	// board is nil until something has to run.
	board   *switches.Board
	workers []*worker
	// jobs is how many workers may run at once. The spares join them once stalled is
	// closed, as a mutant that blocks holds up a worker and leaves its core idle.
	jobs, spares int
	stalled      chan struct{}
	stall        func()

	// mu guards the suites' entries and kills, and the tally.
	mu    sync.Mutex
	tally tally
}

// Run tries the mutants on the tests of the scope's packages.
func Run(ctx context.Context, s *scope.Scope, req Request) (Result, error) {
	req.Flags = req.Flags.Without(scope.CoverFlags...)
	if err := measure.CanKeepBinaries(req.Build, req.Flags, "mutate"); err != nil {
		return Result{}, err
	}

	r := &runner{Request: req, scope: s, digests: digestsOf(req.Mutants), stalled: make(chan struct{})}
	r.jobs, r.spares = jobsOf(slices.Concat(req.Build.Goflags, req.Flags))
	r.stall = sync.OnceFunc(func() { close(r.stalled) })
	defer r.close()
	if err := r.recall(ctx); err != nil {
		return Result{}, err
	}
	for _, p := range s.Set.Projects {
		if err := r.testProject(ctx, p); err != nil {
			return Result{}, err
		}
	}

	r.conclude()
	return r.result, nil
}

// jobsOf follows go test's -p, which says whether tests may run side by side.
func jobsOf(flags scope.Flags) (jobs, spares int) {
	value, _ := flags.Last("p")
	if n, _ := strconv.Atoi(value); n > 0 {
		return n, 0
	}
	cores := runtime.GOMAXPROCS(0)
	return cores, min(4*(cores-1), 4)
}

// batchSize bounds the test binaries that are on disk at once.
const batchSize = 8

// testProject takes the packages a few at a time, those with the fewest imports first. A
// mutant thus meets the tests of its own package before those of importers, which are not
// even built once nothing is left for them.
func (r *runner) testProject(ctx context.Context, p *source.Project) error {
	waiting := r.due(slices.DeleteFunc(slices.Clone(r.suites), func(s *suite) bool { return s.Module.Project != p }))
	if err := r.readImports(ctx, p, waiting); err != nil {
		return err
	}

	for waiting = r.due(waiting); len(waiting) > 0; {
		batch := waiting[:min(batchSize, len(waiting))]
		// The tests of the mutants' own packages often leave nothing for the others.
		if i := slices.IndexFunc(batch, func(s *suite) bool { return r.digests[s.ImportPath] == "" }); i > 0 {
			batch = batch[:i]
		}
		if err := r.testBatch(ctx, p, batch); err != nil {
			return err
		}
		waiting = r.due(waiting[len(batch):])
	}
	return nil
}

// conclude joins what each package's tests have shown.
func (r *runner) conclude() {
	r.result.Verdicts = map[string]Verdict{}
	for _, m := range r.Mutants {
		r.result.Verdicts[m.ID] = Verdict{Status: Uncovered}
	}

	for _, s := range r.suites {
		for id, o := range s.entry.Outcomes {
			if v, wanted := r.result.Verdicts[id]; wanted {
				r.result.Verdicts[id] = v.with(s, o)
			}
		}
		if r.FindIdle {
			r.result.Idle = append(r.result.Idle, s.tests(s.entry.Idle)...)
		}

		if s.ran {
			r.result.Ran = append(r.result.Ran, s.ImportPath)
		} else if s.entry.Dependencies != nil {
			r.result.Reused = append(r.result.Reused, s.ImportPath)
		}
	}
}

func (v Verdict) with(s *suite, o outcome) Verdict {
	if v.Status == Killed || o.Status == Killed {
		return Verdict{Status: Killed}
	}
	return Verdict{Survived, append(v.Tests, s.tests(o.Tests)...)}
}

func (r *runner) warn(format string, args ...any) {
	r.result.Warnings = append(r.result.Warnings, fmt.Sprintf(format, args...))
}

func (r *runner) close() {
	for _, w := range r.workers {
		w.close()
	}
	if r.board != nil {
		r.board.Close()
	}
}
