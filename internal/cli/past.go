package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/finding/since"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

const allowGrowth = "allow-baseline-growth"

func pastFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "since", Local: true, Usage: "judge only what has changed since the merge base with `REF`, committed or not"},
		&cli.BoolFlag{Name: allowGrowth, Local: true, Usage: "with --since, let the change add to " + baseline.Name},
		&cli.BoolFlag{Name: "no-baseline", Local: true, Usage: "also report what " + baseline.Name + " lets pass"},
	}
}

// A past is what can excuse a job's findings: the baseline, and under --since
// the code as it was.
type past struct {
	*job
	// entries are those of the baseline that are in force.
	entries []baseline.Entry
	change  *since.Change
}

// openPast comes before the gate's work, so that a bad baseline or ref stops it at once.
func (j *job) openPast(ctx context.Context) (err error) {
	p := &past{job: j}
	j.past = p
	var files baseline.Files
	if !j.cmd.Bool("no-baseline") {
		if files, err = baseline.Load(j.set); err != nil {
			return err
		}
	}
	if j.cmd.IsSet("since") {
		ref := j.cmd.String("since")
		j.progress.Set("comparing with %s", ref)
		if p.change, err = since.Open(ctx, j.set, ref); err != nil {
			return err
		}
		for _, f := range files {
			p.holdToRef(f)
		}
	}
	p.entries = files.Entries()
	return nil
}

func (j *job) closePast() {
	if j.past != nil && j.past.change != nil {
		j.past.change.Close()
	}
	j.past = nil
}

// holdToRef keeps a change from excusing itself by what it writes into a baseline.
func (p *past) holdToRef(f *baseline.File) {
	r, name := p.report, source.Rel(p.report.Dir, f.Path)
	followed := p.change.Follow(f.Entries)
	if !slices.Equal(followed, f.Entries) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s names code that was renamed or moved, and a run without --since will fail: run `qualitygate baseline`", name))
	}
	f.Entries = followed
	if len(f.Entries) == 0 || p.cmd.Bool(allowGrowth) {
		return
	}
	data, missing := source.Read(p.change.Before(f.Path))
	old, err := baseline.Parse(f.Path, data)
	if errors.Join(missing, err) != nil {
		// The change that brings in the first baseline passes, if it adds no finding.
		f.Entries = nil
		r.Notes = append(r.Notes, fmt.Sprintf("%s had no readable %s, so it excuses nothing here without --%s", p.change.Ref, name, allowGrowth))
		return
	}
	if grown := baseline.Beyond(f.Entries, p.change.Follow(old)); grown != nil {
		r.Failures = append(r.Failures, fmt.Sprintf("%s has grown since %s, by %s:\n%s\nmend the code instead, or pass --%s",
			name, p.change.Ref, spelling.Count(len(grown), "entry"), strings.Join(entryLines(filepath.Dir(f.Path), grown), "\n"), allowGrowth))
	}
}

// sift takes out of the report what the baseline excuses.
func (p *past) sift(tally *baseline.Tally, scope baseline.Scope) {
	r := p.report
	if len(p.entries) == 0 {
		return
	}
	all := len(r.Findings)
	r.Findings = tally.Sift(p.entries)
	r.Summary.Baselined = all - len(r.Findings)
	p.noteSlack(survey{tally.Entries, scope.Checked()})
}

// noteSlack says by how much the baseline could be tighter.
func (p *past) noteSlack(today survey) {
	r := p.report
	if len(r.Problems) > 0 {
		return // what was not checked is not fixed
	}
	slack := baseline.Tighten(today.entries, p.entries, today.checked)
	if r.Fields == nil {
		r.Fields = map[string]any{}
	}
	r.Fields["baseline"] = struct {
		Fixed   []string `json:"fixed"`
		Lowered []string `json:"lowered"`
	}{entryLines(r.Root, slack.Fixed), entryLines(r.Root, slack.Lowered)}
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
