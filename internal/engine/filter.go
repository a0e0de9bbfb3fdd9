package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/finding/since"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Filter says which findings are known already, and so do not fail a gate.
type Filter struct {
	// Since, if set, is a git ref. Only what has changed since the merge base with it is judged.
	Since *string
	// AllowGrowth lets that change add to the baseline.
	AllowGrowth bool
	// NoBaseline also reports what the baseline accepts.
	NoBaseline bool
}

// A filter holds a job's known findings: the baseline, and under --since the code
// as it was.
type filter struct {
	*job
	Filter
	// entries are those of the baseline that are in force.
	entries []baseline.Entry
	change  *since.Change
}

// openFilter comes before the gate's work, so that a bad baseline or ref stops it at once.
func (j *job) openFilter(ctx context.Context, opts Filter) (*filter, error) {
	p := &filter{job: j, Filter: opts}
	var files baseline.Files
	var err error
	if !opts.NoBaseline {
		if files, err = baseline.Load(j.set); err != nil {
			return nil, err
		}
	}

	if opts.Since != nil {
		j.Progress.Set("comparing with %s", *opts.Since)
		if p.change, err = since.Open(ctx, j.set, *opts.Since); err != nil {
			return nil, err
		}
		for _, f := range files {
			p.holdToRef(f)
		}
	}

	p.entries = files.Entries()
	return p, nil
}

func (p *filter) close() {
	if p.change != nil {
		p.change.Close()
	}
}

// holdToRef keeps a change from excusing itself by what it writes into a baseline.
func (p *filter) holdToRef(f *baseline.File) {
	r, name := p.report, source.Rel(p.report.Dir, f.Path)
	followed := p.change.Follow(f.Entries)
	if !slices.Equal(followed, f.Entries) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s names code that was renamed or moved, and a run without --since will fail: run `qualitygate baseline`", name))
	}
	f.Entries = followed
	if len(f.Entries) == 0 || p.AllowGrowth {
		return
	}
	data, missing := source.Read(p.change.Before(f.Path))
	old, err := baseline.Parse(f.Path, data)
	if errors.Join(missing, err) != nil {
		// The change that brings in the first baseline passes, if it adds no finding.
		f.Entries = nil
		r.Notes = append(r.Notes, fmt.Sprintf("%s had no readable %s, so it excuses nothing here without --allow-baseline-growth", p.change.Ref, name))
		return
	}
	if grown := baseline.Beyond(f.Entries, p.change.Follow(old)); grown != nil {
		r.Failures = append(r.Failures, fmt.Sprintf("%s has grown since %s, by %s:\n%s\nmend the code instead, or pass --allow-baseline-growth",
			name, p.change.Ref, spelling.Count(len(grown), "entry"), strings.Join(entryLines(filepath.Dir(f.Path), grown), "\n")))
	}
}

// dropBaselined takes out of the report what the baseline excuses.
func (p *filter) dropBaselined(tally *baseline.Tally, scope baseline.Scope) {
	r := p.report
	if len(p.entries) == 0 {
		return
	}
	all := len(r.Findings)
	r.Findings = tally.Sift(p.entries)
	r.Summary.Baselined = all - len(r.Findings)
	p.noteSlack(survey{tally.Entries, scope.Checked()})
}

var staleFields = report.DeclareFields[staleJSON]()

type staleJSON struct {
	Baseline staleEntries `json:"baseline"`
}

type staleEntries struct {
	Fixed   []string `json:"fixed"`
	Lowered []string `json:"lowered"`
}

// noteSlack says by how much the baseline could be tighter.
func (p *filter) noteSlack(today survey) {
	r := p.report
	if len(r.Problems) > 0 {
		return // what was not checked is not fixed
	}
	slack := baseline.Tighten(today.entries, p.entries, today.checked)
	staleFields.Set(r, staleJSON{staleEntries{entryLines(r.Root, slack.Fixed), entryLines(r.Root, slack.Lowered)}})
	if len(slack.Fixed)+len(slack.Lowered) == 0 {
		return
	}
	command := "qualitygate baseline"
	if r.Gate == "coverage" {
		command += " --coverage"
	}
	r.Notes = append(r.Notes, fmt.Sprintf("baseline: %s fixed and %s to lower; run `%s --prune`",
		spelling.Count(len(slack.Fixed), "entry"), spelling.Count(len(slack.Lowered), "ceiling"), command))
	if p.change == nil && looksMoved(baseline.Beyond(today.entries, p.entries), slack.Fixed) {
		r.Notes = append(r.Notes, fmt.Sprintf("if code was only renamed or moved to another package, `%s` records its new name", command))
	}
}

// looksMoved reports whether the fixed entries would excuse the fresh ones, but for where they are.
func looksMoved(fresh, fixed []baseline.Entry) bool {
	anywhere := func(entries []baseline.Entry) (kinds []baseline.Entry) {
		for _, e := range entries {
			kinds = append(kinds, baseline.Entry{Key: baseline.Key{Rule: e.Rule, Metric: e.Metric}, Score: e.Score})
		}
		return kinds
	}
	return len(fresh) > 0 && baseline.Beyond(anywhere(fresh), anywhere(fixed)) == nil
}

func entryLines(root string, entries []baseline.Entry) []string {
	lines := []string{}
	for _, e := range entries {
		lines = append(lines, e.Line(root))
	}
	return lines
}
