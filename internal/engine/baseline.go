package engine

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Baseline records today's findings.
type Baseline struct {
	Rules
	// Prune only removes fixed entries and lowers ceilings.
	Prune bool
	// Coverage also records what the tests miss, from this data.
	Coverage bool
	Data     CoverageData
}

// A survey is today's entries, and the keys for which they are complete.
type survey struct {
	entries []baseline.Entry
	checked func(baseline.Key) bool
}

func (Baseline) name() string { return "baseline" }

func (t Baseline) run(ctx context.Context, j *job) error {
	if !t.Coverage && (t.Data.TestFlags != nil || t.Data.From != nil || t.Data.Exec != nil) {
		return errors.New("--from, --exec and flags for go test need --coverage")
	}
	req, files, err := t.open(j)
	if err != nil {
		return err
	}

	write := j.record
	if t.Prune {
		write = j.prune
	}
	t.write(ctx, j, req, files, write)
	return nil
}

func (t Baseline) open(j *job) (lint.Request, baseline.Files, error) {
	req, err := j.lintRequest(t.Rules, j.Patterns)
	if err != nil {
		return lint.Request{}, nil, err
	}
	files, err := baseline.Load(j.set)
	return req, files, err
}

// write gives each file its share of today's entries, if all could be checked.
func (t Baseline) write(ctx context.Context, j *job, req lint.Request, files baseline.Files, write func(*baseline.File, survey) error) {
	today := t.surveyAll(ctx, j, req)
	if j.report.AddError(ctx.Err()); len(j.report.Problems) > 0 {
		j.say("no baseline was written, since not everything could be checked")
		return
	}
	for _, f := range files {
		j.report.AddError(write(f, survey{files.Share(f, today.entries), today.checked}))
	}
}

// surveyAll runs the gates, and puts in the report what they could not check.
func (t Baseline) surveyAll(ctx context.Context, j *job, req lint.Request) survey {
	var r report.Report
	ran := lint.Check(ctx, req, &r)
	today := survey{baseline.Take(j.set, r.Findings).Entries, req.Scope(j.Patterns, ran).Checked()}
	j.report.Problems, j.report.Warnings = append(j.report.Problems, r.Problems...), append(j.report.Warnings, r.Warnings...)
	if modules := j.report.Summary.UncheckedModules; modules != nil {
		j.report.Warnings = append(j.report.Warnings, spelling.Count(len(modules), "nested module")+" not checked: add --all-modules")
	}
	if !t.Coverage || len(j.report.Problems) > 0 {
		return today
	}

	gate := Coverage{Data: t.Data}
	run, err := gate.prepare(j)
	if err != nil {
		j.report.AddError(err)
		return today
	}
	res, err := run.measure(ctx)
	for _, failure := range j.report.Failures {
		err = errors.Join(err, errors.New(failure))
	}
	if j.report.AddError(err); err != nil {
		return today
	}
	gaps := j.surveyGaps(res)
	return survey{append(today.entries, gaps.entries...), func(k baseline.Key) bool { return today.checked(k) || gaps.checked(k) }}
}

func (j *job) record(f *baseline.File, today survey) error {
	entries := baseline.Union(today.entries, baseline.Tighten(nil, f.Entries, today.checked).Kept)
	if err := f.Write(entries); err != nil {
		return err
	}
	name := j.shown(f.Path)
	if !f.Exists {
		j.say("recorded %s in %s", spelling.Count(len(entries), "entry"), name)
		return nil
	}
	slack := baseline.Tighten(today.entries, f.Entries, today.checked)
	j.say("recorded %s in %s: %d added or raised, %d removed, %d lowered",
		spelling.Count(len(entries), "entry"), name, len(baseline.Beyond(entries, f.Entries)), len(slack.Fixed), len(slack.Lowered))
	return nil
}

func (j *job) prune(f *baseline.File, today survey) error {
	name := j.shown(f.Path)
	if !f.Exists {
		j.say("there is no %s to prune", name)
		return nil
	}
	slack := baseline.Tighten(today.entries, f.Entries, today.checked)
	if err := f.Write(slack.Kept); err != nil {
		return err
	}
	for _, line := range entryLines(filepath.Dir(f.Path), slack.Fixed) {
		j.say("removed %s", report.Inline(line))
	}
	for _, line := range entryLines(filepath.Dir(f.Path), slack.Lowered) {
		j.say("lowered %s", report.Inline(line))
	}
	j.say("%s has %s: %d removed, %d lowered", name, spelling.Count(len(slack.Kept), "entry"), len(slack.Fixed), len(slack.Lowered))
	return nil
}
