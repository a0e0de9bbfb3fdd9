package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/hint"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// An editor shows one package at a time, and keeps what it has shown until it knows better.

// Checked is the outcome of the static gate for the package in one directory.
type Checked struct {
	Report *report.Report
	// Set is nil if the package could not be opened.
	Set *source.Set
	// Hints are the gaps and surviving mutants of the last runs, in functions that are as they were.
	Hints []finding.Finding
	// Settings has the paths of the configs that were read.
	Settings []string

	ran lint.Ran
}

// Ran reports whether a rule was carried out on the file at path.
func (c *Checked) Ran(name, path string) bool {
	if c.ran == nil {
		return false
	}
	f := c.Set.Selected[0].File(path)
	return f != nil && c.ran(name, f)
}

// CheckPackage runs the static gate on the package at the request's directory. A quick check
// has only the rules that need neither types nor the rest of the module.
func CheckPackage(ctx context.Context, req Request, rules Rules, quick bool) *Checked {
	req.Patterns = []string{"."}
	j := newJob(req, Static{}.name())
	lintReq, err := j.openRules(rules, req.Patterns)
	if _, nothing := errors.AsType[source.NoMatch](err); nothing {
		return &Checked{Report: j.finish()}
	}
	if err != nil {
		j.report.AddError(err)
		return &Checked{Report: j.finish()}
	}

	if quick {
		lintReq.Syntactic, lintReq.Skip = true, slices.Concat(lintReq.Skip, []string{"orphan", "dupdetect"})
	}
	j.report.AddError(Static{}.lint(ctx, j, lintReq))
	return &Checked{Report: j.finish(), Set: j.set, Hints: hint.Recall(j.set.Selected[0]), Settings: j.config.Files, ran: j.ran}
}

// FormatFile gives the text of a file in the request's directory as `qualitygate fmt` would
// leave it, or nil if that is no change.
func FormatFile(req Request, rules Rules, path string) ([]byte, error) {
	j := newJob(req, Format{}.name())
	rules.Only = []string{rule.Formatters}
	lintReq, err := j.openRules(rules, []string{"."})
	if err != nil {
		return nil, err
	}
	if err := j.report.Err(); err != nil {
		return nil, err
	}

	changes, err := lint.Format(lintReq, slices.DeleteFunc(source.Files(j.set.Selected), func(f *source.File) bool { return f.Path != path }))
	if changes == nil {
		return nil, err
	}
	return changes[0].Text, nil
}
