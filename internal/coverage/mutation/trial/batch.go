package trial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/switches"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
	"github.com/qualitygate/qualitygate/internal/sys/testexec"
)

// testBatch builds some suites, and tries on them the mutants that still live.
func (r *runner) testBatch(ctx context.Context, p *source.Project, batch []*suite) error {
	if err := r.prepare(); err != nil {
		return err
	}
	binaries := testexec.Dir(filepath.Join(r.board.Slot.Dir, "tests"))
	defer os.RemoveAll(string(binaries))
	batch, err := r.build(ctx, p, batch, binaries)
	if err != nil {
		return err
	}

	err = r.runBatch(ctx, batch)
	if conflict, ok := errors.AsType[conflictError](err); ok && r.jobs > 1 {
		r.warn("ran one test at a time, since %s", conflict.why)
		r.jobs, r.spares = 1, 0
		err = r.runBatch(ctx, batch)
	}

	for _, s := range batch {
		s.ran, s.whole, s.parts = true, nil, nil
	}
	return err
}

// A conflictError says that the tests may only work if one runs at a time.
type conflictError struct {
	error
	why string
}

// runBatch stores what it has found, even if it is interrupted. After a test has failed
// without a mutant, none of its suite's verdicts can be trusted.
func (r *runner) runBatch(ctx context.Context, batch []*suite) (err error) {
	defer func() {
		for _, s := range batch {
			if _, conflict := errors.AsType[conflictError](err); conflict {
				s.entry = entry{}
			}
			s.store()
		}
	}()

	if err := r.survey(ctx, batch); err != nil {
		return err
	}
	if err := r.tryMutants(ctx, batch); err != nil || !r.FindIdle {
		return err
	}
	return r.findIdle(ctx, batch)
}

// prepare writes the overlay, once.
func (r *runner) prepare() error {
	if r.board != nil {
		return nil
	}

	top := source.Top(r.scope.Set.Root)
	for _, s := range r.suites {
		if !source.Within(top, s.Dir) {
			return fmt.Errorf("the tests run in a copy of %s, and %s is outside of it", top, s.Dir)
		}
	}

	board, err := switches.New(r.scope, r.Build, r.Flags, r.Mutants)
	if err != nil {
		return err
	}
	r.board = board
	r.result.Warnings = append(r.result.Warnings, board.Warnings...)

	var copies []string
	for i := range r.jobs + r.spares {
		w := &worker{top: top, dir: filepath.Join(board.Slot.Dir, fmt.Sprint("worker-", i))}
		r.workers, copies = append(r.workers, w), append(copies, w.place(top))
	}
	return board.Mirror(top, copies)
}

// build has go test build the suites and hand over their binaries. It gives those that have one.
func (r *runner) build(ctx context.Context, p *source.Project, batch []*suite, binaries testexec.Dir) ([]*suite, error) {
	r.Progress.Set("building the tests of %s", spelling.Count(len(batch), "package"))
	for _, s := range batch {
		if err := binaries.Set(s.Dir, testexec.Plan{Keep: true, Skip: true}); err != nil {
			return nil, err
		}
	}
	intercept, err := binaries.Flag()
	if err != nil {
		return nil, err
	}

	var out strings.Builder
	flags := r.Flags.Without("overlay", "json", "v", "fuzz", "bench").With("-vet=off", intercept)
	args := slices.Concat([]string{"go", "test"}, importPaths(batch), flags.Words())
	status, err := shell.Command{Args: args, Dir: r.scope.Dir(p), Env: r.board.Env(r.scope.Env(p)), Stdout: &out, Stderr: &out}.Run(ctx)
	if err != nil {
		return nil, err
	}
	if status != 0 {
		return nil, fmt.Errorf("go test could not build the tests:\n%s", strings.TrimSpace(r.board.OriginalNames().Replace(out.String())))
	}

	return slices.DeleteFunc(slices.Clone(batch), func(s *suite) bool {
		var kept bool
		s.binary, kept = binaries.Kept(s.Dir)
		return !kept
	}), nil
}
