package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/lanes/dialog"
	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/ranking"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// defaultScore is the least nDCG@5 where neither query nor step names one.
const defaultScore = 0.8

func (r *laneRun) step(ctx context.Context, step *plan.Step, s *record.Step) {
	c := call{Command: step.Command, args: step.Args}
	switch {
	case step.Skip != "":
		r.skip(s, step.Skip)
	case step.Dialog != nil:
		r.dialog(ctx, step, s)
	case step.Commands != "":
		r.runPrinted(ctx, step, s)
	case step.Transcript != "":
		c.Builtin = func(_ context.Context, c shell.Command) (int, error) { return 0, r.replay(step, c.Stdout) }
		r.execute(ctx, c, s)
	case step.Conformance != nil:
		r.conformance(ctx, step, s)
	case step.Ranking != nil:
		r.ranking(ctx, step, s)
	default:
		r.execute(ctx, c, s)
	}
}

func (r *laneRun) dialog(ctx context.Context, step *plan.Step, s *record.Step) {
	session, base := dialog.New(step.Dialog, outputLimit(step.Command)), filepath.Join(r.results, step.Name)
	_ = syscall.Unlink(base + ".txt") // an earlier run's must not stand for that of a dialog that cannot start

	c := call{Command: step.Command, args: step.Args}
	c.Builtin = func(ctx context.Context, c shell.Command) (int, error) { return session.Run(ctx, c, base) }
	r.execute(ctx, c, s)
	if s.Exit != nil {
		s.Fail(session.Unasked()...)
	}
}

func (r *laneRun) transcript(step *plan.Step) string {
	return filepath.Join(r.results, step.Transcript+".txt")
}

func (r *laneRun) replay(step *plan.Step, w io.Writer) error {
	f, err := os.Open(r.transcript(step))
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}

// runPrinted runs the commands that a dialog printed, as its reader would: in
// order, until one fails.
func (r *laneRun) runPrinted(ctx context.Context, step *plan.Step, s *record.Step) {
	text, err := capture.ReadFile(r.transcript(step))
	if err != nil {
		s.Fail(fmt.Sprintf("the transcript of %s: %v", step.Transcript, err))
		return
	}

	matches := regexp.MustCompile("(?m)"+step.Commands).FindAllSubmatch(text, lanes.MaxCases+1)
	if len(matches) == 0 {
		s.Fail(fmt.Sprintf("the transcript of %s has no command that matches `%s`", step.Transcript, step.Commands))
		return
	}
	if len(matches) > lanes.MaxCases {
		s.Fail(fmt.Sprintf("the transcript of %s has more than %d commands", step.Transcript, lanes.MaxCases))
		return
	}

	var cases []*record.Step
	for _, match := range matches {
		c := step.Command
		c.Name, c.Run, c.Advisory = "", string(match[1]), nil
		outcome := r.runCommand(ctx, "printed", c)
		cases = append(cases, outcome)
		if outcome.State != record.Passed {
			break
		}
	}
	addCases(s, cases)
}

// addCases gives a step its cases, and fails it for them. They join the record only
// now, since it is saved at each command.
func addCases(s *record.Step, cases []*record.Step) {
	s.Cases = cases
	if failed := slices.DeleteFunc(slices.Clone(s.Cases), func(c *record.Step) bool { return !c.Fails() }); len(failed) > 0 {
		s.Fail(fmt.Sprintf("%d of %s failed", len(failed), spelling.Count(len(s.Cases), "case")))
	}
}

func (r *laneRun) ranking(ctx context.Context, step *plan.Step, s *record.Step) {
	var total float64
	var cases []*record.Step
	for _, q := range step.Queries {
		if ctx.Err() != nil {
			break
		}
		outcome := r.search(ctx, step, q)
		cases, total = append(cases, outcome), total+*outcome.Score
	}

	s.Score = new(total / float64(len(step.Queries)))
	addCases(s, cases)
}

// search runs one query, and scores its results.
func (r *laneRun) search(ctx context.Context, step *plan.Step, q ranking.Query) *record.Step {
	s := &record.Step{Name: q.Text, Kind: "query", Command: step.Run, Score: new(0.0)}
	if q.Mode != "" {
		s.Name += " (" + q.Mode + ")"
	}

	scored := false
	c := call{Command: step.Command, args: []string{q.Text}, env: []string{"QUALITYGATE_MODE=" + q.Mode}}
	c.read = func(out *capture.Output) error {
		ids, err := ranking.Results(out, step.Ranking.IDs)
		if err != nil {
			return err
		}
		*s.Score, scored = q.Score(ids), true
		if least := *cmp.Or(q.Min, step.Ranking.Min, new(defaultScore)); *s.Score < least {
			return fmt.Errorf("nDCG@5 is %.4f, below %v: got [%s], want [%s]", *s.Score, least, strings.Join(ids, ", "), strings.Join(q.Expected, ", "))
		}
		return nil
	}

	r.timed(ctx, s, func() { r.execute(ctx, c, s) })
	if scored {
		s.Output, s.Omitted = "", 0 // the reason has the ids
	}
	return s
}
