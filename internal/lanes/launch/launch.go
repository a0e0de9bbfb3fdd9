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

// A site is where steps run. Opening one does all that can refuse a run.
type site interface {
	Run(context.Context, runner.Job) error
	Close()
}

type here struct {
	plan    *plan.Plan
	release func()
}

func (h here) Run(ctx context.Context, job runner.Job) error {
	runner.Run(ctx, h.plan, job)
	return nil
}

func (h here) Close() { h.release() }

func open(ctx context.Context, project *plan.Project, run *record.Run) (site, error) {
	if run.Request.Remote != "" {
		return remote.Open(ctx, project, run)
	}
	p, err := plan.Make(run.Request)
	if err != nil {
		return nil, err
	}
	run.Lanes = p.Outline(run.Lanes)
	release, err := p.Hold(run)
	return here{p, release}, err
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
	run.PID, run.Started, run.Errors = os.Getpid(), time.Now(), nil
	site, err := open(ctx, project, run)
	if err != nil {
		return err
	}
	release, err := store.Claim(run.ID)
	if err != nil {
		site.Close()
		return err
	}
	// Whoever sees that the run has ended must find its locks free.
	defer release()
	defer site.Close()
	file, err := os.OpenFile(store.LogPath(run.ID), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := store.Save(run); err != nil {
		return err
	}
	w.Changed(run)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		_ = wait(ctx, func() bool { return store.StopAsked(run.ID) }) // or the run has ended
	}()
	results := cmp.Or(run.Request.Results, store.ResultsPath(run.ID))
	log := &logWriter{file: file, watcher: w.Output}
	err = site.Run(ctx, runner.Job{Run: run, Results: results, Log: log, Changed: func() {
		if run.Current != nil { // or else the next command, or the end, is about to save it
			_ = store.Save(run) // the last one counts
		}
		w.Changed(run)
	}})
	if files, _ := os.ReadDir(results); len(files) > 0 {
		run.Results = results
	}
	conclude(store, run, err, log.err)
	return nil
}

func conclude(store *record.Store, run *record.Run, errs ...error) {
	note := func(err error) {
		if err != nil {
			run.Errors = append(run.Errors, err.Error())
		}
		run.State = run.Verdict()
	}
	run.Current, run.Seconds = nil, record.Since(run.Started)
	for _, err := range errs {
		note(err)
	}
	for _, lane := range run.Lanes {
		if lane.Whole && run.Request.Remote == "" {
			_ = store.SetTime(lane.Name, lane.Seconds) // a hint for the table
		}
	}
	note(store.Save(run))
	store.Trim()
}

// wait returns once done says so, or with the error of ctx.
func wait(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-ctx.Done():
			return errors.New("interrupted")
		case <-time.After(pollEvery):
		}
	}
	return nil
}
