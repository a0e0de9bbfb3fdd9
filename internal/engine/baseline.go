package engine

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/finding/since"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Baseline records today's findings.
type Baseline struct {
	Rules
	// Prune only removes fixed entries and lowers ceilings.
	Prune bool
	// Renames only moves entries along with their code. With Prune, it comes first.
	Renames bool
	// Coverage also records what the tests miss, from this data.
	Coverage bool
	// Mutate also records the mutants that survive.
	Mutate bool
	Data   CoverageData
}

// A survey is today's entries, and the keys for which they are complete.
type survey struct {
	entries []baseline.Entry
	checked func(baseline.Key) bool
}

func (Baseline) name() string { return "baseline" }

func (t Baseline) run(ctx context.Context, j *job) error {
	if err := t.checkFlags(); err != nil {
		return err
	}
	req, files, err := t.open(j)
	if err != nil {
		return err
	}

	if t.Renames {
		for _, f := range files {
			if err := j.followRenames(ctx, f); err != nil {
				return err
			}
		}
		if !t.Prune {
			return nil
		}
	}

	write := j.record
	if t.Prune {
		write = j.prune
	}
	t.write(ctx, j, req, files, write)
	return nil
}

func (t Baseline) checkFlags() error {
	switch {
	case t.Coverage && t.Mutate && t.Data.From != nil:
		return errors.New("--from has the data of one gate: give --coverage or --mutate")
	case !t.Coverage && (t.Data.Exec != nil || !t.Mutate && (t.Data.TestFlags != nil || t.Data.From != nil)):
		return errors.New("--from, --exec and flags for go test need --coverage; all but --exec also go with --mutate")
	}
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
func (t Baseline) write(ctx context.Context, j *job, req lint.Request, files baseline.Files, write func(context.Context, *baseline.File, survey) error) {
	today := t.surveyAll(ctx, j, req)
	if j.report.AddError(ctx.Err()); len(j.report.Problems) > 0 {
		j.say("no baseline was written, since not everything could be checked")
		return
	}
	for _, f := range files {
		j.report.AddError(write(ctx, f, survey{files.EntriesFor(f, today.entries), today.checked}))
	}
}

// surveyAll runs the gates, and puts in the report what they could not check.
func (t Baseline) surveyAll(ctx context.Context, j *job, req lint.Request) survey {
	var r report.Report
	ran := lint.Check(ctx, req, &r)
	today := survey{baseline.NewTally(j.set, r.Findings).Entries, req.Scope(j.Patterns, ran).Checked()}
	j.report.Problems, j.report.Warnings = append(j.report.Problems, r.Problems...), append(j.report.Warnings, r.Warnings...)
	if modules := j.report.Summary.UncheckedModules; modules != nil {
		j.report.Warnings = append(j.report.Warnings, spelling.Count(len(modules), "nested module")+" not checked: add --all-modules")
	}
	for _, more := range []struct {
		asked bool
		run   func(context.Context, *job) (survey, error)
	}{{t.Coverage, t.surveyCoverage}, {t.Mutate, t.surveyMutation}} {
		if more.asked && len(j.report.Problems) == 0 {
			other, err := more.run(ctx, j)
			j.report.AddError(err)
			today = today.with(other)
		}
	}
	return today
}

func (s survey) with(other survey) survey {
	return survey{append(s.entries, other.entries...), func(k baseline.Key) bool { return s.checked(k) || other.checked(k) }}
}

func (t Baseline) surveyCoverage(ctx context.Context, j *job) (survey, error) {
	run, err := Coverage{Data: t.Data}.prepare(j)
	if err != nil {
		return survey{}, err
	}

	res, err := run.measure(ctx)
	for _, failure := range j.report.Failures {
		err = errors.Join(err, errors.New(failure))
	}
	if err != nil {
		return survey{}, err
	}
	return j.surveyGaps(res, nil), nil
}

func (t Baseline) surveyMutation(ctx context.Context, j *job) (survey, error) {
	run, err := Mutate{TestFlags: t.Data.TestFlags, From: t.Data.From}.prepare(j)
	if err != nil {
		return survey{}, err
	}
	plan, err := run.plan(ctx)
	if err != nil {
		return survey{}, err
	}
	res, err := run.decide(ctx, plan)
	if err != nil {
		return survey{}, err
	}
	return run.surveyMutants(res), nil
}

// record replaces the entries that the run has checked with today's.
func (j *job) record(ctx context.Context, f *baseline.File, today survey) error {
	var old *baseline.File
	var entries []baseline.Entry
	err := f.Update(ctx, func(current *baseline.File) []baseline.Entry {
		unchecked := baseline.Prune(nil, current.Entries, today.checked).Kept
		old, entries = current, baseline.Union(today.entries, unchecked)
		return entries
	})
	if err != nil {
		return err
	}

	count, name := spelling.Count(len(entries), "entry"), j.shown(f.Path)
	if !old.Exists {
		j.say("recorded %s in %s", count, name)
		return nil
	}
	stale := baseline.Prune(today.entries, old.Entries, today.checked)
	j.say("recorded %s in %s: %d added or raised, %d removed, %d lowered",
		count, name, len(baseline.NewOrWorse(entries, old.Entries)), len(stale.Fixed), len(stale.Lowered))
	return nil
}

func (j *job) prune(ctx context.Context, f *baseline.File, today survey) error {
	name := j.shown(f.Path)
	if !f.Exists {
		j.say("there is no %s to prune", name)
		return nil
	}

	var pruned baseline.Pruned
	err := f.Update(ctx, func(current *baseline.File) []baseline.Entry {
		pruned = baseline.Prune(today.entries, current.Entries, today.checked)
		if len(pruned.Fixed)+len(pruned.Lowered) == 0 {
			return current.Entries
		}
		return pruned.Kept
	})
	if err != nil {
		return err
	}

	for _, line := range entryLines(filepath.Dir(f.Path), pruned.Fixed) {
		j.say("removed %s", report.Inline(line))
	}
	for _, line := range entryLines(filepath.Dir(f.Path), pruned.Lowered) {
		j.say("lowered %s", report.Inline(line))
	}
	j.say("%s has %s: %d removed, %d lowered", name, spelling.Count(len(pruned.Kept), "entry"), len(pruned.Fixed), len(pruned.Lowered))
	return nil
}

// followRenames moves entries to where their code has gone since the commit that
// last changed the baseline. It runs no rule, and so cannot add or raise an entry.
func (j *job) followRenames(ctx context.Context, f *baseline.File) error {
	name := j.shown(f.Path)
	if !f.Exists {
		j.say("there is no %s to follow renames in", name)
		return nil
	}

	commit, err := since.LastCommit(ctx, f.Path)
	if err != nil {
		return err
	}
	change, err := since.Open(ctx, j.set, commit)
	if err != nil {
		return err
	}
	defer change.Close()

	var moves []string
	err = f.Update(ctx, func(current *baseline.File) []baseline.Entry {
		entries, root := current.Entries, filepath.Dir(f.Path)
		followed := slices.Clone(change.FollowBaseline(current).Now)
		for i, e := range followed {
			if e != entries[i] && slices.ContainsFunc(j.set.Selected, func(pkg *source.Package) bool { return pkg.Dir == e.Dir }) {
				moves = append(moves, entries[i].Line(root)+" -> "+e.Line(root))
			} else {
				followed[i] = entries[i]
			}
		}
		return followed
	})
	if err != nil {
		return err
	}

	for _, move := range moves {
		j.say("moved %s", report.Inline(move))
	}
	j.say("%s: %s moved", name, spelling.Count(len(moves), "entry"))
	return nil
}
