package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

const (
	defaultTimeout   = lanes.Limit(30 * time.Minute)
	defaultOutputMiB = 1024
)

// A call is a command with the data that it is given.
type call struct {
	lanes.Command
	args, env []string
	// read, if set, is given the output once the assertions hold. Its error fails the call.
	read func(*capture.Output) error
}

// execute runs a call within its limits, and records in s what is wrong with it.
func (r *laneRun) execute(ctx context.Context, c call, s *record.Step) {
	r.announce(c, s)
	out := capture.New(r.Log, outputLimit(c.Command))
	defer out.Close()

	if err := r.runAndCheck(ctx, c, out, s); err != nil {
		s.Fail(err.Error())
	}

	tail, omitted := out.Tail()
	if s.State == record.Failed {
		s.Output, s.Omitted = tail, omitted
	}
	if tail != "" && !strings.HasSuffix(tail, "\n") {
		fmt.Fprintln(r.Log)
	}
	for _, reason := range s.Reasons {
		fmt.Fprintf(r.Log, "<== %s\n", report.Inline(reason))
	}
}

func (r *laneRun) runAndCheck(ctx context.Context, c call, out *capture.Output, s *record.Step) error {
	status, err := r.start(ctx, c, out)
	if err != nil {
		return err
	}

	s.Exit = &status
	s.Fail(out.Check(ctx, c.Assert, status)...)
	r.checkTests(&out.Tests, s)
	if c.read == nil || s.State == record.Failed {
		return nil
	}
	return c.read(out)
}

func outputLimit(c lanes.Command) int { return cmp.Or(c.MaxOutputMiB, defaultOutputMiB) }

// announce tells the log, and those who watch the run, what begins.
func (r *laneRun) announce(c call, s *record.Step) {
	now := &record.Current{Lane: r.record.Title(), Index: r.index, Step: s.Name, Command: strings.TrimSpace(c.Run), Started: time.Now()}
	label := s.Kind
	if r.index > 0 {
		label = fmt.Sprint("step ", r.index)
	}
	for _, arg := range c.args {
		now.Command += " " + shell.Quote(arg)
	}

	r.Run.Current = now
	r.Changed()
	fmt.Fprintf(r.Log, "==> %s, %s: %s\n", report.Inline(now.Lane), label, report.Inline(cmp.Or(now.Command, now.Step)))
}

func (r *laneRun) start(ctx context.Context, c call, out *capture.Output) (status int, err error) {
	env, err := c.Env.Over(slices.Concat(r.env, c.env))
	if err != nil {
		return 0, err
	}
	if r.plan.Request.FailOnSkipped {
		// go test then names its skips. Unlike -v, this means nothing to go's other commands.
		env = append(env, "GOFLAGS=-test.v=true "+expand.ListEnviron(env...).Get("GOFLAGS").String())
	}

	if c.read != nil || capture.Reads(c.Assert) {
		if err := out.Keep(r.dir); err != nil {
			return 0, err
		}
	}

	limit := time.Duration(cmp.Or(c.Timeout, r.lane.StepTimeout, defaultTimeout))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %v", limit))
	defer cancel()

	command := shell.Command{Line: c.Run, Args: c.args, Dir: r.plan.Path(c.Dir), Env: env, Stdout: out.Stdout, Stderr: out.Stderr}
	if c.Builtin != nil {
		return c.Builtin(ctx, command)
	}
	return command.Run(ctx)
}

func (r *laneRun) checkTests(tests *gotest.Parser, s *record.Step) {
	if tests.NoTestRan() {
		warnOrFail(s, r.plan.Request.FailOnEmpty, "go test ran no test")
	}
	if tests.Skipped > 0 {
		warnOrFail(s, r.plan.Request.FailOnSkipped, fmt.Sprintf("go test skipped %s, first %s", spelling.Count(tests.Skipped, "test"), tests.FirstSkipped))
	}
}

// warnOrFail records something that fails a step only under a flag.
func warnOrFail(s *record.Step, fails bool, text string) {
	if fails {
		s.Fail(text)
	} else {
		s.Notes = append(s.Notes, text)
	}
}

func (r *laneRun) skip(s *record.Step, reason string) {
	if r.plan.Request.FailOnSkipped {
		s.Fail("skipped, which --fail-on-skipped forbids: " + reason)
	} else {
		s.State, s.Reasons = record.Skipped, []string{reason}
	}
}
