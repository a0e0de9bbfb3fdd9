package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// filterGaps judges coverage again, on what is new or worse. The tables and the
// data formats keep the figures of all code.
func (p *filter) filterGaps(all *verdict.Result) *verdict.Result {
	res := all
	if p.change != nil {
		res = p.changedCode(all)
	}
	if len(p.recorded) == 0 {
		return res
	}
	today := p.surveyGaps(all)
	p.reportStale(today)
	worse, ceilings := map[baseline.Key]int{}, baseline.Ceilings(today.entries, p.entries)
	for _, e := range baseline.NewOrWorse(today.entries, p.entries) {
		worse[e.Key] = e.Score
	}
	left := res.Excusing(func(f *verdict.File, i int) bool {
		return worse[gapKey(f.File.File, f.Place(i), f.Symbol(i), f.Metric(i).String())] == 0
	})
	for i, f := range left.Findings {
		file := all.Files[slices.IndexFunc(all.Files, func(file *verdict.File) bool { return file.Path == f.File })]
		if key := gapKey(file.File.File, f.Place, f.Symbol, f.Metric); ceilings[key] > 0 {
			left.Findings[i].Message += fmt.Sprintf(" (%s missed in %s: %d, up from %d in the baseline)", key.Metric, f.Symbol, worse[key], ceilings[key])
		}
	}
	if n := len(res.Findings) - len(left.Findings); n > 0 {
		p.report.Summary.Baselined = n
		p.report.Verdict += "; " + spelling.Count(n, "gap") + " baselined"
	}
	return left
}

var changedFields = report.DeclareFields[changedJSON]()

type changedJSON struct {
	Changed map[string]report.Ratio `json:"changed"`
}

// changedCode holds only what the change wrote to the thresholds.
func (p *filter) changedCode(all *verdict.Result) *verdict.Result {
	res, r := all.On(p.change.Lines()), p.report
	for i := range res.Shortfalls {
		res.Shortfalls[i].Where += ", changed since " + p.change.Ref
	}
	var figures []string
	totals := map[string]report.Ratio{}
	for _, m := range verdict.Metrics {
		count := res.Totals[m]
		figures = append(figures, fmt.Sprintf("%s %s (%d of %d)", m, count, count.Covered, count.Total))
		totals[m.String()] = report.Ratio{Covered: count.Covered, Total: count.Total}
	}
	changedFields.Set(r, changedJSON{totals})
	r.Verdict = fmt.Sprintf("changed since %s: %s; all code: %s", p.change.Ref, strings.Join(figures, ", "), r.Verdict)
	return res
}

// surveyGaps counts what each function misses, whatever the thresholds.
func (j *job) surveyGaps(res *verdict.Result) survey {
	missed, unbuilt := map[baseline.Key]int{}, map[string]bool{}
	for _, f := range res.Files {
		unbuilt[f.Path] = f.Unbuilt
		for i, status := range f.Status {
			if status.Open() {
				missed[gapKey(f.File.File, f.Place(i), f.Symbol(i), f.Metric(i).String())]++
			}
		}
	}
	today := survey{checked: baseline.Scope{
		Set: j.set, Patterns: j.Patterns,
		Runs: func(k baseline.Key, _ *source.Module) bool { return k.Rule == "coverage" },
		Ran:  func(_ baseline.Key, f *source.File) bool { return !unbuilt[f.Path] },
	}.Checked()}
	for key, n := range missed {
		today.entries = append(today.entries, baseline.Entry{Key: key, Score: n})
	}
	return today
}

// gapKey has statements stand for lines, whose number depends on layout.
func gapKey(file *source.File, at finding.Place, symbol, metric string) baseline.Key {
	if metric == verdict.Lines.String() {
		metric = verdict.Statements.String()
	}
	return baseline.KeyAt(file, file.Pos(at.Line, at.Column), symbol, "coverage", metric)
}
