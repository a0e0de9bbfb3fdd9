package engine

import (
	"bytes"
	"context"
	"fmt"

	"github.com/qualitygate/qualitygate/internal/finding/fix"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Format runs the formatters alone, on the files of every platform.
type Format struct {
	// Golangci, Skip and Enable are as in Rules.
	Golangci     *string
	Skip, Enable []string
	// Diff prints a patch and writes nothing. It fails if there is one.
	Diff bool
}

func (Format) name() string { return "fmt" }

func (t Format) run(_ context.Context, j *job) error {
	req, err := j.openRules(Rules{Only: []string{rule.Formatters}, Skip: t.Skip, Enable: t.Enable, Golangci: t.Golangci}, j.Patterns)
	if err != nil {
		return err
	}
	if j.report.Err() != nil {
		j.say("nothing was formatted, since not everything could be checked")
		return nil
	}

	changes, err := lint.Format(req, source.Files(j.set.Selected))
	j.report.AddError(err)
	plan := new(fix.Plan)
	for _, c := range changes {
		plan.Files = append(plan.Files, fix.File{Path: c.File.Path, Old: c.File.Text(), New: c.Text})
	}
	files := spelling.Count(len(changes), "file")

	if !t.Diff {
		if err := plan.Apply(); err != nil {
			return err
		}
		j.report.Verdict = "formatted " + files
		return nil
	}
	j.report.Formats = map[string]report.Format{"text": func(out *bytes.Buffer, r *report.Report, _ report.Style) error {
		_, err := out.WriteString(plan.Diff(r.Dir))
		return err
	}}
	j.report.Verdict = files + " to format"
	if len(changes) > 0 {
		j.report.Failures = append(j.report.Failures, fmt.Sprintf("%s not formatted: run `qualitygate fmt`", files))
	}
	return nil
}
