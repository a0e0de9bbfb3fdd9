package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/fix"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// maxFixRounds ends a run in which two rules keep undoing each other's fixes.
const maxFixRounds = 10

// previewFixes has the report print a patch in place of the findings.
func (t Static) previewFixes(ctx context.Context, j *job) error {
	planner := fix.NewPlanner(j.set)
	var plan *fix.Plan
	fixes, rejected, err := fix.Bisect(planner.Choose(j.report.Findings, t.UnsafeFixes), func(fixes []finding.Finding) (err error) {
		plan, err = planner.Plan(ctx, fixes)
		return err
	})
	if err != nil {
		return err
	}

	j.report.Formats = map[string]report.Format{"text": func(out *bytes.Buffer, r *report.Report, _ report.Style) error {
		_, err := out.WriteString(plan.Diff(r.Dir))
		return err
	}}
	j.warnOfFixes(rejected)
	j.say("the patch fixes %d of %s", len(fixes), spelling.Count(len(j.report.Findings), "finding"))
	return nil
}

// applyFixes checks again after each round, so that the verdict is on the code as
// it is left. Fixes that overlap, or that only then appear, wait for the next.
func (t Static) applyFixes(ctx context.Context, j *job) error {
	if len(j.report.Problems) > 0 {
		j.say("nothing was fixed, since not everything could be checked")
		return nil
	}

	fixed, files := 0, map[string]bool{}
	var rejected []fix.Rejected
	defer func() {
		j.warnOfFixes(rejected)
		j.say("fixed %s in %s", spelling.Count(fixed, "finding"), spelling.Count(len(files), "file"))
	}()

	for range maxFixRounds {
		round := &fixRound{task: t, job: j, planner: fix.NewPlanner(j.set), before: *j.report, applied: &fix.Plan{}}
		candidates := round.planner.Choose(fix.Without(j.report.Findings, rejected), t.UnsafeFixes)
		if len(candidates) == 0 {
			break
		}

		good, bad, err := fix.Bisect(candidates, func(fixes []finding.Finding) error { return round.try(ctx, fixes) })
		if err != nil {
			return errors.Join(err, round.undo())
		}
		fixed, rejected = fixed+len(good), slices.Concat(rejected, bad)
		for _, f := range round.applied.Files {
			files[f.Path] = true
		}
	}
	return nil
}

// A fixRound tries sets of the fixes that one run has suggested.
type fixRound struct {
	task    Static
	job     *job
	planner *fix.Planner
	// before is the report of that run, and applied what has been written since.
	before  report.Report
	applied *fix.Plan
}

// try writes the fixes in place of those tried before, and checks the code again.
func (r *fixRound) try(ctx context.Context, fixes []finding.Finding) error {
	if err := r.undo(); err != nil {
		return err
	}
	plan, err := r.planner.Plan(ctx, fixes)
	if err != nil {
		return err
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	r.applied = plan

	after := r.job.report
	*after = report.Report{Gate: after.Gate, Root: after.Root, Dir: after.Dir}
	after.AddError(r.task.check(ctx, r.job))
	if len(after.Problems) == 0 {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return fix.Broken{Cause: after.RelativeProblems(after.Dir)[0]}
}

func (r *fixRound) undo() error {
	applied := r.applied
	*r.job.report, r.applied = r.before, &fix.Plan{}
	return applied.Undo()
}

func (j *job) warnOfFixes(rejected []fix.Rejected) {
	for _, r := range rejected {
		j.report.Warnings = append(j.report.Warnings, fmt.Sprintf("%s: the fix for %s was left out, since it would break the build: %v",
			source.Rel(j.report.Dir, r.Finding.File), r.Finding.Rule, r.Cause))
	}
}
