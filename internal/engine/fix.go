package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/fix"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

func (j *job) planFixes() *fix.Plan {
	finding.Sort(j.report.Findings) // of two fixes that overlap, always the same one wins
	plan, err := fix.New(j.set, j.report.Findings)
	j.report.AddError(err)
	return plan
}

func (j *job) previewFixes() {
	plan := j.planFixes()
	j.report.Formats = map[string]report.Format{"text": func(out *bytes.Buffer, r *report.Report, _ report.Style) error {
		_, err := out.WriteString(plan.Diff(r.Dir))
		return err
	}}
	j.say("the patch fixes %d of %s", plan.Fixed, spelling.Count(len(j.report.Findings), "finding"))
}

// applyFixes checks again after each round, so that the verdict is on the code as
// it is left. Fixes that overlap, or that only then appear, wait for the next.
func (t Static) applyFixes(ctx context.Context, j *job) error {
	const rounds = 5
	if len(j.report.Problems) > 0 {
		j.say("nothing was fixed, since not everything could be checked")
		return nil
	}
	fixed, files := 0, map[string]bool{}
	var err error
	for range rounds {
		plan := j.planFixes()
		if plan.Fixed == 0 {
			break
		}
		if err = t.tryFixes(ctx, j, plan); err != nil {
			break
		}
		fixed += plan.Fixed
		for _, f := range plan.Files {
			files[f.Path] = true
		}
	}
	j.say("fixed %s in %s", spelling.Count(fixed, "finding"), spelling.Count(len(files), "file"))
	return err
}

// tryFixes applies a plan, and takes it back if the code then does not build.
func (t Static) tryFixes(ctx context.Context, j *job, plan *fix.Plan) error {
	if err := plan.Apply(); err != nil {
		return err
	}
	before := *j.report
	*j.report = report.Report{Gate: before.Gate, Root: before.Root, Dir: before.Dir}
	j.report.AddError(t.check(ctx, j))
	if len(j.report.Problems) == 0 {
		return nil
	}
	first := j.report.RelativeProblems(before.Dir)[0]
	*j.report = before
	return errors.Join(plan.Undo(),
		fmt.Errorf("the suggested fixes would break the build, and were taken back: %w\nsee them with --diff, and leave a rule out with --skip", first))
}
