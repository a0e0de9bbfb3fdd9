package trial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// A worker runs one process at a time, in its own copy of the tree and its own sandbox.
type worker struct {
	// top is the user's tree. dir has the control files and the copy.
	top, dir string
	// sandbox is nil until the worker is needed.
	sandbox *sandbox.Sandbox
	env     []string
	// fresh stands for the files of the copy and the sandbox, as they were made.
	fresh cache.Key
}

// place gives the path in the copy for one in the user's tree. The top keeps its name.
func (w *worker) place(path string) string {
	return filepath.Join(w.dir, "tree", filepath.Base(w.top), source.Rel(w.top, path))
}

// reset makes the copy and the sandbox anew, whatever a mutant has done to them.
func (r *runner) reset(ctx context.Context, w *worker) (err error) {
	w.close()
	if w.sandbox, err = sandbox.New(ctx, sandbox.Options{Keep: r.Keep}); err != nil {
		return err
	}

	outside := os.Environ()
	w.env = slices.DeleteFunc(slices.Clone(w.sandbox.Env), func(v string) bool { return slices.Contains(outside, v) })
	if work := os.Getenv("GOWORK"); source.Within(w.top, work) {
		w.env = append(w.env, "GOWORK="+w.place(work))
	}
	if err := copyTree(w.top, w.place(w.top), w.sandbox.Caches); err != nil {
		return fmt.Errorf("cannot copy %s for the tests to run in: %w", w.top, err)
	}
	w.fresh = w.state()
	return nil
}

func (w *worker) isChanged() bool { return w.state() != w.fresh }

// state leaves out the times of directories, which any temporary file changes.
func (w *worker) state() cache.Key {
	hash := cache.NewHash()
	for _, root := range []string{w.place(w.top), w.sandbox.Dir} {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			hash.Strings(path)
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				hash.Strings(fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano()))
			}
			return nil
		})
	}
	return hash.Sum()
}

func (w *worker) close() {
	if w.sandbox != nil {
		_ = w.sandbox.Remove() // what is left is only temporary
		_ = scratch.RemoveAll(w.dir)
	}
}

// each calls do for the numbers below n, on all workers, until one fails.
func (r *runner) each(ctx context.Context, n int, do func(context.Context, *worker, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	taken, noteTaken := context.WithCancel(ctx)
	defer noteTaken()
	for k, w := range r.workers[:min(r.jobs+r.spares, n)] {
		group.Go(func() (err error) {
			if k >= r.jobs {
				select {
				case <-r.stalled:
				case <-taken.Done():
					return nil
				}
			}

			defer noteTaken()
			if w.sandbox == nil {
				err = r.reset(ctx, w)
			}
			for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
				err = do(ctx, w, i)
			}
			return err
		})
	}
	return group.Wait()
}

// controls gives the directory of a worker's control files. A single worker has the one
// that children use which have dropped their environment.
func (r *runner) controls(w *worker) string {
	if r.jobs == 1 {
		return r.board.Slot.Dir
	}
	return w.dir
}

// An attempt is one run of a test binary.
type attempt struct {
	// flags are those of the testing package.
	flags []string
	// on is the index of the mutant, or switches.None.
	on int
	// maxHits and patience end a run that gets out of hand. 0 is no limit.
	maxHits  uint32
	patience time.Duration
	output   io.Writer
}

var errTooSlow = errors.New("the tests took too long")

// execute reports whether the tests pass, and how long they take.
func (r *runner) execute(ctx context.Context, w *worker, s *suite, a attempt) (passed bool, took time.Duration, err error) {
	// A mutant may have removed the package's directory, which fails the test and not the run.
	if err := os.MkdirAll(w.place(s.Dir), 0o777); err != nil {
		return false, 0, err
	}
	if err := r.board.Set(r.controls(w), a.on, a.maxHits); err != nil {
		return false, 0, err
	}
	if a.patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, a.patience, errTooSlow)
		defer cancel()
		defer time.AfterFunc(a.patience/5, r.stall).Stop()
	}

	env := slices.Concat(s.binary.Env, w.env, []string{r.board.Slot.Direct(r.controls(w))})
	cmd := shell.Command{Args: s.binary.With(a.flags...), Dir: w.place(s.Dir), Env: env, Stdout: a.output, Stderr: a.output, MaxMemory: r.memoryCap()}
	began := time.Now()
	status, err := cmd.Run(ctx)
	if errors.Is(err, errTooSlow) {
		return false, a.patience, nil
	}
	return err == nil && status == 0, time.Since(began), err
}

// memoryCap is off under a sanitizer, which maps terabytes for its own use.
func (r *runner) memoryCap() uint64 {
	sanitizes := func(tag string) bool { return slices.Contains([]string{"race", "msan", "asan"}, tag) }
	if slices.ContainsFunc(strings.Split(r.Build.Context.Tags, ","), sanitizes) {
		return 0
	}
	return r.MaxMemory
}
