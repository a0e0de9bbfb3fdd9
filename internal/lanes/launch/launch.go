// Package launch takes a run from its request to its stored end: here or on a
// remote, in this process or in the background.
package launch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/remote"
	"github.com/qualitygate/qualitygate/internal/lanes/runner"
)

// pollEvery is how often one process looks at what another has stored.
const pollEvery = 50 * time.Millisecond

// A Watcher follows a run from within its process.
type Watcher struct {
	// Output takes what the commands print. Its errors do not disturb the run.
	Output io.Writer
	// Changed is called once the run has started, and whenever it has moved on.
	Changed func(*record.Run)
}

// An executor runs the steps, here or on a remote. Opening one does all that can
// refuse a run.
type executor interface {
	Run(context.Context, runner.Job) error
	Close()
}

type local struct {
	plan   *plan.Plan
	unlock func()
}

func (l local) Run(ctx context.Context, job runner.Job) error {
	runner.Run(ctx, l.plan, job)
	return nil
}

func (l local) Close() { l.unlock() }

func open(ctx context.Context, project *plan.Project, run *record.Run) (executor, error) {
	if run.Request.Remote != "" {
		return remote.Open(ctx, project, run)
	}

	p, err := plan.Make(run.Request)
	if err != nil {
		return nil, err
	}
	if err := p.Begin(ctx, run); err != nil {
		return nil, err
	}
	unlock, err := p.Lock(run.Holder())
	return local{p, unlock}, err
}

// Execute runs a new run, or one that has ended from where it failed. With an
// error nothing has run, and nothing is stored. Otherwise run has the outcome.
func Execute(ctx context.Context, run *record.Run, w Watcher) error {
	project, err := plan.Locate(run.Request)
	if err != nil {
		return err
	}
	store := project.Store
	run.Version, run.ID, run.State = record.Version, cmp.Or(run.ID, record.NewID()), record.Running
	run.PID, run.Started, run.Errors, run.Warnings = os.Getpid(), time.Now(), nil, nil

	executor, err := open(ctx, project, run)
	if err != nil {
		return err
	}
	release, err := store.Claim(run.ID)
	if err != nil {
		executor.Close()
		return err
	}
	// Whoever sees that the run has ended must find its locks free.
	defer release()
	defer executor.Close()

	log, err := openLog(store, run.ID, w.Output)
	if err != nil {
		return err
	}
	defer log.close()
	if err := store.Save(run); err != nil {
		return err
	}
	w.Changed(run)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		for pause(ctx) == nil {
			if store.StopAsked(run.ID) {
				return
			}
		}
	}()

	results := cmp.Or(run.Request.Results, store.ResultsPath(run.ID))
	err = executor.Run(ctx, runner.Job{Run: run, Results: results, Log: log.write, Changed: func() {
		if run.Current != nil { // or else the next command, or the end, is about to save it
			_ = store.Save(run) // only the last one must succeed
		}
		w.Changed(run)
	}})

	if files, _ := os.ReadDir(results); len(files) > 0 { // a run that leaves none may have no directory
		run.Results = results
	}
	finish(store, run, err, log.err)
	return nil
}

// finish gives a run its verdict, and stores it.
func finish(store *record.Store, run *record.Run, errs ...error) {
	for _, err := range errs {
		if err != nil {
			run.Errors = append(run.Errors, err.Error())
		}
	}
	run.State, run.Current, run.Seconds = run.Verdict(), nil, record.Since(run.Started)

	for lane, seconds := range run.Times() {
		if run.Request.Remote == "" {
			_ = store.SetTime(lane, seconds) // a hint for the table
		}
	}

	if err := store.Save(run); err != nil {
		run.Errors = append(run.Errors, err.Error())
		run.State = run.Verdict()
	}
	store.Trim()
}

// pause waits until it is time to look at the store again.
func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return errors.New("interrupted")
	case <-time.After(pollEvery):
		return nil
	}
}
