// Package runner runs a plan on this machine, and fills in its record.
package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// A Job is a run, and where its output and progress go.
type Job struct {
	// Run has the outline of the plan.
	Run *record.Run
	// Results is a directory for the files that the run leaves.
	Results string
	Log     record.Log
	// Changed is called when a command begins and when a lane ends.
	Changed func()
}

// Run runs each lane that has yet to pass. When ctx ends, it stops the command
// that is running and cleans up. All that goes wrong is in the record.
func Run(ctx context.Context, p *plan.Plan, job Job) {
	if warning := shell.Warning(); warning != "" {
		job.Run.Warnings = append(job.Run.Warnings, warning)
	}

	for i, lane := range p.Order {
		r := &laneRun{Job: job, plan: p, lane: lane, record: job.Run.Lanes[i]}
		if r.record.State == record.Pending {
			r.record.State = record.Running
			r.record.State = r.run(ctx)
			job.Run.Current = nil
			job.Changed()
		}
		if r.record.State == record.Stopped {
			return
		}
	}
}

// A laneRun is one lane in its sandbox.
type laneRun struct {
	Job
	plan   *plan.Plan
	lane   *plan.Lane
	record *record.Lane
	// dir is the sandbox, and results the lane's part of Job.Results.
	dir, results string
	env          []string
	// index is that of the step that is running, or 0.
	index int
}

func (r *laneRun) run(ctx context.Context) record.State {
	for _, other := range r.Run.Lanes {
		if slices.Contains(r.lane.Includes, other.Name) && !other.Good() {
			r.record.Reasons = append(r.record.Reasons, fmt.Sprintf("it includes %s, which did not pass", other.Title()))
		}
	}

	switch {
	case r.record.Reasons != nil:
		return record.Failed
	case len(r.lane.Steps) == 0:
		return record.Passed
	case len(r.lane.Selected) == 0:
		r.record.Reasons = []string{"no step is selected"}
		return record.Skipped
	}

	began := time.Now()
	state, err := r.inSandbox(ctx)
	if err != nil {
		state, r.record.Reasons = record.Blocked, append(r.record.Reasons, err.Error())
	}
	if state == record.Blocked && ctx.Err() != nil {
		state, r.record.Reasons = record.Stopped, nil
	}
	r.record.Seconds = record.Since(began)
	return state
}

func (r *laneRun) work(ctx context.Context) record.State {
	if r.record.Reasons = r.missingNeeds(ctx); r.record.Reasons != nil {
		return record.Blocked
	}

	state := r.steps(ctx)
	r.record.Cleanup = r.cleanup(ctx, r.lane.Cleanup)
	if state == record.Passed && slices.ContainsFunc(r.record.Cleanup, (*record.Step).Fails) {
		return record.Failed
	}
	return state
}

func (r *laneRun) steps(ctx context.Context) record.State {
	state, ran := record.Passed, 0
	for i, s := range r.record.Steps {
		if s.State != record.Pending {
			continue
		}
		if state == record.Failed && !r.lane.KeepGoing {
			break
		}

		r.index = s.Index
		r.timed(ctx, s, func() { r.guarded(ctx, s, func() { r.step(ctx, r.lane.Selected[i], s) }) })
		r.index, ran = 0, ran+1

		if s.State == record.Stopped {
			return record.Stopped
		}
		if s.Fails() {
			state = record.Failed
		}
	}

	r.record.Whole = ran == len(r.lane.Steps) && len(r.plan.Request.Args) == 0
	return state
}

// cleanup runs every command, whatever has happened or happens.
func (r *laneRun) cleanup(ctx context.Context, commands []lanes.Command) []*record.Step {
	done := []*record.Step{}
	for _, c := range commands {
		done = append(done, r.runCommand(context.WithoutCancel(ctx), "cleanup", c))
	}
	return done
}

// runCommand runs a command that is no step of the lane.
func (r *laneRun) runCommand(ctx context.Context, kind string, c lanes.Command, env ...string) *record.Step {
	s := &record.Step{Name: c.Title(), Kind: kind, Command: c.Run, Advisory: c.Advisory != nil && *c.Advisory}
	work := func() { r.execute(ctx, call{Command: c, env: env}, s) }
	if r.index > 0 { // the step that it is a part of is guarded
		r.timed(ctx, s, work)
	} else {
		r.timed(ctx, s, func() { r.guarded(ctx, s, work) })
	}
	return s
}

// timed does the work of a step, which passes unless the work says otherwise.
func (r *laneRun) timed(ctx context.Context, s *record.Step, work func()) {
	began := time.Now()
	s.State = record.Running
	work()
	s.Seconds = record.Since(began)

	switch {
	case ctx.Err() != nil:
		s.State, s.Reasons = record.Stopped, nil
	case s.State == record.Running:
		s.State = record.Passed
	}
}
