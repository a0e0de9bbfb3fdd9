package launch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// A receipt is a worker's answer to the process that started it.
type receipt struct {
	Run      *record.Run
	Refusals []finding.Problem
}

// Background is Execute in a process that outlives this one, `qualitygate runs
// work`. It returns once that has started or was refused. If a run of the same
// request is going, it gives that one, and started is false.
func Background(ctx context.Context, run *record.Run) (_ *record.Run, started bool, err error) {
	project, err := plan.Locate(run.Request)
	if err != nil {
		return nil, false, err
	}
	unlock, err := project.Store.LockStart(ctx)
	if err != nil {
		return nil, false, err
	}
	defer unlock()

	runs, _ := project.Store.List() // one that cannot be read is not ours to join
	for _, other := range runs {
		if other.State == record.Running && same(other.Request, run.Request) {
			return other, false, nil
		}
	}

	r, err := startWorker(ctx, run)
	if err != nil {
		return nil, false, err
	}
	for _, refusal := range r.Refusals {
		err = errors.Join(err, refusal)
	}
	return r.Run, true, err
}

// same compares requests as they are stored, wherever in the project they were made.
func same(a, b record.Request) bool {
	a.Dir, b.Dir = "", ""
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

func startWorker(ctx context.Context, run *record.Run) (r receipt, err error) {
	self, _ := os.Executable()    // without it, Run fails
	input, _ := json.Marshal(run) // of our own types

	// Ctrl-C kills the worker only until it has answered.
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, kill)()
	answer, stdout := io.Pipe()
	worker := exec.CommandContext(life, self, "runs", "work")
	worker.Stdin, worker.Stdout = bytes.NewReader(input), stdout
	scratch.Detach(worker)
	go func() { stdout.CloseWithError(worker.Run()) }()

	if err := json.NewDecoder(answer).Decode(&r); err != nil {
		return r, fmt.Errorf("cannot start a run in the background: %w", cmp.Or(context.Cause(ctx), err))
	}
	if r.Run == nil {
		_, _ = io.Copy(io.Discard, answer) // so that nothing of a refused run is left
	}
	return r, nil
}

// Work is the process that Background starts.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	run := &record.Run{}
	if err := json.NewDecoder(in).Decode(run); err != nil {
		return fmt.Errorf("this command is for `qualitygate run --background` to call: %w", err)
	}

	started := sync.OnceFunc(func() { _ = json.NewEncoder(out).Encode(receipt{Run: run}) })
	if err := Execute(ctx, run, Watcher{Output: io.Discard, Changed: func(*record.Run) { started() }}); err != nil {
		return json.NewEncoder(out).Encode(receipt{Refusals: finding.Problems(err)})
	}
	return nil
}

// Await gives a run once it has ended.
func Await(ctx context.Context, store *record.Store, id string) (*record.Run, error) {
	for {
		run, err := store.Load(id)
		if err != nil || run.State != record.Running {
			return run, err
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
}

// Stop stops a run as Ctrl-C would, and gives it once it has cleaned up.
func Stop(ctx context.Context, store *record.Store, id string) (*record.Run, error) {
	if err := store.AskStop(id); err != nil {
		return nil, err
	}
	return Await(ctx, store, id)
}
