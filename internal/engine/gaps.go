package engine

import (
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/render"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/finding/hint"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// filterGaps checks coverage again, on what is new or worse in res, which is all
// code or the changed code. The tables and the data formats keep the figures of all.
func (p *filter) filterGaps(all, res *verdict.Result, others []*source.File) *verdict.Result {
	if len(p.recorded) == 0 {
		return res
	}

	today := p.surveyGaps(all, others)
	p.reportStale(today)

	left := p.newOrWorse(res, today)
	if n := len(res.Findings) - len(left.Findings); n > 0 {
		p.report.Summary.Baselined = n
		p.report.Verdict += "; " + spelling.Count(n, "gap") + " baselined"
	}

	// A change can take coverage from code that it leaves alone, as by deleting a test.
	if p.change != nil && slices.ContainsFunc(p.entries, func(e baseline.Entry) bool { return e.Rule == "coverage" }) {
		addOtherFunctions(left, p.newOrWorse(all, today))
	}
	return left
}

// newOrWorse checks again, and accepts the gaps of each function that misses
// no more than the baseline allows.
func (p *filter) newOrWorse(res *verdict.Result, today survey) *verdict.Result {
	worse := map[baseline.Key]int{}
	for _, e := range baseline.NewOrWorse(today.entries, p.entries) {
		worse[e.Key] = e.Score
	}
	left := res.Accepting(func(f *verdict.File, i int) bool {
		return worse[gapKey(f.File.File, f.Place(i), f.Symbol(i), f.Metric(i).String())] == 0
	})

	files := map[string]*source.File{}
	for _, f := range res.Files {
		files[f.Path] = f.File.File
	}
	ceilings := baseline.Ceilings(today.entries, p.entries)
	for i, f := range left.Findings {
		if key := gapKey(files[f.File], f.Place, f.Symbol, f.Metric); ceilings[key] > 0 {
			left.Findings[i].Message += fmt.Sprintf(" (%s missed in %s: %d, up from %d in the baseline)", key.Metric, f.Symbol, worse[key], ceilings[key])
		}
	}
	return left
}

// addOtherFunctions adds to the changed code's verdict the functions that fail
// only in the verdict on all code.
func addOtherFunctions(changed, all *verdict.Result) {
	reported := map[[2]string]bool{}
	for _, f := range changed.Findings {
		reported[[2]string{f.File, f.Symbol}] = true
	}
	others := slices.DeleteFunc(all.Findings, func(f finding.Finding) bool { return reported[[2]string{f.File, f.Symbol}] })
	if len(others) == 0 {
		return
	}

	changed.Findings = append(changed.Findings, others...)
	finding.Sort(changed.Findings)
	for _, shortfall := range all.Shortfalls {
		shortfall.Where += ", with more missed than the baseline allows"
		changed.Shortfalls = append(changed.Shortfalls, shortfall)
	}
}

// changedCode compares only what the change wrote with the thresholds.
func (p *filter) changedCode(all *verdict.Result) *verdict.Result {
	res := all.On(p.change.Lines())
	for i := range res.Shortfalls {
		res.Shortfalls[i].Where += ", changed since " + p.change.Ref
	}
	render.SummarizeChange(p.report, p.change.Ref, res)
	return res
}

// surveyGaps counts what each function misses, whatever the thresholds. It says
// nothing of the other files, which --file has left out.
func (j *job) surveyGaps(res *verdict.Result, others []*source.File) survey {
	missed, unbuilt := map[baseline.Key]int{}, map[string]bool{}
	for _, f := range others {
		unbuilt[f.Path] = true
	}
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

// keepGaps leaves every gap for an editor to show, whatever the thresholds.
func keepGaps(res *verdict.Result) {
	var files []*source.File
	var gaps []finding.Finding
	for _, f := range res.Files {
		files = append(files, f.File.File)
		for _, g := range f.Gaps {
			gaps = append(gaps, f.Describe(g))
		}
	}
	hint.Keep("coverage", files, gaps)
}
