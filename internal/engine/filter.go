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
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Filter says which findings are known already, and so do not fail a gate.
type Filter struct {
	// Since, if set, is a git ref. Only what has changed since the merge base with it is checked.
	Since *string
	// AllowGrowth lets that change add to the baseline.
	AllowGrowth bool
	// NoBaseline also reports what the baseline accepts.
	NoBaseline bool
	// FailOnStale fails a run whose baseline could be pruned.
	FailOnStale bool
}

// A filter holds a job's known findings: the baseline, and under --since the code
// as it was.
type filter struct {
	*job
	Filter
	// recorded are the entries of the baseline, and entries those that are in force.
	recorded, entries []baseline.Entry
	change            *since.Change
	// added has the keys of the entries that the change has added or raised.
	added map[baseline.Key]bool
}

// openFilter comes before the gate's work, so that a bad baseline or ref stops it at once.
func (j *job) openFilter(ctx context.Context, opts Filter) (*filter, error) {
	if opts.NoBaseline && opts.FailOnStale {
		return nil, errors.New("--fail-on-stale checks the baseline, which --no-baseline leaves unread: give one of the two")
	}

	var files baseline.Files
	var err error
	if !opts.NoBaseline {
		if files, err = baseline.Load(j.set); err != nil {
			return nil, err
		}
	}

	p := &filter{job: j, Filter: opts, added: map[baseline.Key]bool{}}
	if opts.Since != nil {
		j.Progress.Set("comparing with %s", *opts.Since)
		if p.change, err = since.Open(ctx, j.set, *opts.Since); err != nil {
			return nil, err
		}
	}

	for _, f := range files {
		inForce := p.change == nil || p.checkGrowth(f)
		entries := files.EntriesFor(f, f.Entries)
		p.recorded = append(p.recorded, entries...)
		if inForce {
			p.entries = append(p.entries, entries...)
		}
	}
	return p, nil
}

func (p *filter) close() {
	if p.change != nil {
		p.change.Close()
	}
}

// checkGrowth keeps a change from passing by what it writes into a baseline. It
// gives the file's entries today's keys, and reports whether they are in force.
func (p *filter) checkGrowth(f *baseline.File) (inForce bool) {
	r, name := p.report, source.Rel(p.report.Dir, f.Path)
	b := p.change.FollowBaseline(f)
	if !slices.Equal(b.Now, f.Entries) {
		r.Warnings = append(r.Warnings, name+" names code that was renamed or moved, and a run without --since will fail: run `qualitygate baseline --renames`")
	}
	f.Entries = b.Now

	grown := baseline.NewOrWorse(b.Now, b.Base)
	for _, e := range grown {
		p.added[e.Key] = true
	}
	if grown == nil || p.AllowGrowth {
		return true
	}

	if !b.Existed {
		// The change that brings in the first baseline passes, if it adds no finding.
		p.say("%s had no readable %s, so it accepts nothing here without --allow-baseline-growth", p.change.Ref, name)
		return false
	}
	r.Failures = append(r.Failures, fmt.Sprintf("%s has grown since %s, by %s:\n%s\nfix the code instead, or pass --allow-baseline-growth",
		name, p.change.Ref, spelling.Count(len(grown), "entry"), strings.Join(entryLines(filepath.Dir(f.Path), grown), "\n")))
	return true
}

// filterFindings leaves in the report what is new or worse. ran is from the run
// of req that found them.
func (p *filter) filterFindings(ctx context.Context, req lint.Request, ran lint.Ran) error {
	r := p.report
	if len(p.recorded) == 0 && p.change == nil {
		return nil
	}

	tally := baseline.NewTally(p.set, r.Findings)
	p.reportStale(survey{tally.Entries, req.Scope(p.Patterns, ran).Checked()})
	if p.change != nil {
		return p.filterSince(ctx, tally, req)
	}

	all := len(r.Findings)
	r.Findings = tally.Filter(p.entries)
	r.Summary.Baselined = all - len(r.Findings)
	return nil
}

var staleFields = report.DeclareFields[staleJSON]()

type staleJSON struct {
	Baseline staleEntries `json:"baseline"`
}

type staleEntries struct {
	Fixed   []string `json:"fixed"`
	Lowered []string `json:"lowered"`
}

// reportStale says what `baseline --prune` would remove or lower.
func (p *filter) reportStale(today survey) {
	r := p.report
	if len(p.recorded) == 0 || len(r.Problems) > 0 {
		return // what was not checked is not fixed
	}

	stale := baseline.Prune(today.entries, p.recorded, today.checked)
	staleFields.Set(r, staleJSON{staleEntries{entryLines(r.Root, stale.Fixed), entryLines(r.Root, stale.Lowered)}})
	if len(stale.Fixed)+len(stale.Lowered) == 0 {
		return
	}

	command := "qualitygate baseline"
	if r.Gate != "static" {
		command += " --" + r.Gate
	}
	summary := fmt.Sprintf("%s fixed and %s to lower; run `%s --prune`",
		spelling.Count(len(stale.Fixed), "entry"), spelling.Count(len(stale.Lowered), "ceiling"), command)
	if p.FailOnStale {
		lines := entryLines(r.Root, slices.Concat(stale.Fixed, stale.Lowered))
		r.Failures = append(r.Failures, "the baseline is stale: "+summary+"\n"+strings.Join(lines, "\n"))
	} else {
		p.say("baseline: %s", summary)
	}

	if p.change == nil && looksMoved(baseline.NewOrWorse(today.entries, p.recorded), stale.Fixed) {
		p.say("if code was only renamed or moved, `qualitygate baseline --renames` moves its entries along")
	}
}

// looksMoved reports whether the fixed entries would accept the fresh ones, but for where they are.
func looksMoved(fresh, fixed []baseline.Entry) bool {
	anywhere := func(entries []baseline.Entry) (kinds []baseline.Entry) {
		for _, e := range entries {
			kinds = append(kinds, baseline.Entry{Key: baseline.Key{Rule: e.Rule, Metric: e.Metric}, Score: e.Score})
		}
		return kinds
	}
	return len(fresh) > 0 && baseline.NewOrWorse(anywhere(fresh), anywhere(fixed)) == nil
}

func entryLines(root string, entries []baseline.Entry) []string {
	lines := []string{}
	for _, e := range entries {
		lines = append(lines, e.Line(root))
	}
	return lines
}
