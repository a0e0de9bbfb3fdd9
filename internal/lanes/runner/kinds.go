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
		talk, base := dialog.New(step.Dialog, outputLimit(step.Command)), filepath.Join(r.results, step.Name)
		_ = syscall.Unlink(base + ".txt") // an earlier run's must not stand for that of a dialog that cannot start
		c.Builtin = func(ctx context.Context, c shell.Command) (int, error) { return talk.Run(ctx, c, base) }
		if r.execute(ctx, c, s); s.Exit != nil {
			s.Fail(talk.Unasked()...)
		}
	case step.Commands != "":
		r.printed(ctx, step, s)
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

// printed runs the commands that a dialog printed, as its reader would: in
// order, until one fails.
func (r *laneRun) printed(ctx context.Context, step *plan.Step, s *record.Step) {
	text, err := capture.ReadFile(r.transcript(step))
	if err != nil {
		s.Fail(fmt.Sprintf("the transcript of %s: %v", step.Transcript, err))
		return
	}
	matches := regexp.MustCompile("(?m)"+step.Commands).FindAllSubmatch(text, lanes.MaxCases+1)
	if len(matches) == 0 {
		s.Fail(fmt.Sprintf("the transcript of %s has no command that matches `%s`", step.Transcript, step.Commands))
	} else if len(matches) > lanes.MaxCases {
		s.Fail(fmt.Sprintf("the transcript of %s has more than %d commands", step.Transcript, lanes.MaxCases))
		return
	}
	var cases []*record.Step
	for _, match := range matches {
		c := step.Command
		c.Name, c.Run, c.Advisory = "", string(match[1]), nil
		if cases = append(cases, r.aside(ctx, "printed", c)); cases[len(cases)-1].State != record.Passed {
			break
		}
	}
	sumUp(s, cases)
}

// sumUp gives a step its cases, and fails it for them. They join the record only
// now, since it is saved at each command.
func sumUp(s *record.Step, cases []*record.Step) {
	s.Cases = cases
	if failed := slices.DeleteFunc(slices.Clone(s.Cases), func(c *record.Step) bool { return !c.Fails() }); len(failed) > 0 {
		s.Fail(fmt.Sprintf("%d of %s failed", len(failed), spelling.Count(len(s.Cases), "case")))
	}
}

func (r *laneRun) ranking(ctx context.Context, step *plan.Step, s *record.Step) {
	var total float64
	var cases []*record.Step
	for i := 0; i < len(step.Queries) && ctx.Err() == nil; i++ {
		q := step.Queries[i]
		searched := &record.Step{Name: q.Text, Kind: "query", Command: step.Run, Score: new(0.0)}
		if q.Mode != "" {
			searched.Name += " (" + q.Mode + ")"
		}
		c := call{Command: step.Command, args: []string{q.Text}, env: []string{"QUALITYGATE_MODE=" + q.Mode}}
		scored := false
		c.read = func(out *capture.Output) error {
			ids, err := ranking.Results(out, step.Ranking.IDs)
			*searched.Score, scored = q.Score(ids), err == nil
			if least := *cmp.Or(q.Min, step.Ranking.Min, new(defaultScore)); scored && *searched.Score < least {
				err = fmt.Errorf("nDCG@5 is %.4f, below %v: got [%s], want [%s]", *searched.Score, least, strings.Join(ids, ", "), strings.Join(q.Expected, ", "))
			}
			return err
		}
		r.timed(ctx, searched, func() { r.execute(ctx, c, searched) })
		if scored {
			searched.Output, searched.Omitted = "", 0 // the reason has the ids
		}
		cases, total = append(cases, searched), total+*searched.Score
	}
	s.Score = new(total / float64(len(step.Queries)))
	sumUp(s, cases)
}
