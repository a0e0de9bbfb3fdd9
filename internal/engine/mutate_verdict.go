package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/trial"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/finding/hint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// judge fills the report.
func (r *mutateRun) judge(res *mutation.Result, known *filter) {
	r.report.Mask = r.scanner().Mask
	res.Summarize(r.report)
	if r.Shard != nil {
		r.report.Verdict = fmt.Sprintf("shard %s, thresholds left to the merge: %s", *r.Shard, r.report.Verdict)
		return
	}
	if r.Since != nil {
		r.report.Verdict = fmt.Sprintf("changed since %s: %s", *r.Since, r.report.Verdict)
	}

	today := r.surveyMutants(res)
	known.reportStale(today)
	policy := mutation.Policy{Options: r.options, Accepted: accepted(res, today, known.entries), Warned: func(f *source.File) bool {
		return !r.Strict && slices.Contains(r.configs[f.Package.Module.Config].For(f.Rel()).Warn, rule.Mutant)
	}}
	// Whoever asks for one mutant wants to know whether it lives.
	if r.ID != nil {
		policy = mutation.Policy{Options: map[string]mutation.Options{res.Mutants[0].File.Package.Module.Config: {Score: 100}}, Warned: func(*source.File) bool { return false }}
	}

	var shortfalls []string
	r.report.Findings, shortfalls = res.Judge(policy)
	r.report.Failures = append(r.report.Failures, shortfalls...)
	if r.ID == nil {
		hint.Keep(rule.Mutant, slices.DeleteFunc(source.Files(r.set.Selected), func(f *source.File) bool { return !r.focus.Takes(f) }), r.report.Findings)
	}
	if n := len(policy.Accepted); n > 0 {
		r.report.Summary.Baselined = n
		r.report.Verdict += "; " + spelling.Count(n, "survivor") + " baselined"
	}
}

// surveyMutants has an entry for each survivor, in their order.
func (r *mutateRun) surveyMutants(res *mutation.Result) survey {
	today := survey{checked: baseline.Scope{
		Set: r.set, Patterns: r.Patterns,
		Runs: func(k baseline.Key, _ *source.Module) bool { return k.Rule == rule.Mutant && !r.isPartial() },
		Ran: func(_ baseline.Key, f *source.File) bool {
			compiled, counts := res.Build.Files[f]
			return r.focus.Takes(f) && (compiled.Built || !counts)
		},
	}.Checked()}
	for _, m := range res.With(trial.Survived) {
		today.entries = append(today.entries, mutation.Entry(m))
	}
	return today
}

// accepted gives the survivors that the baseline has.
func accepted(res *mutation.Result, today survey, recorded []baseline.Entry) map[*mutant.Mutant]bool {
	fresh := map[baseline.Key]bool{}
	for _, e := range baseline.NewOrWorse(today.entries, recorded) {
		fresh[e.Key] = true
	}

	known := map[*mutant.Mutant]bool{}
	for i, m := range res.With(trial.Survived) {
		if !fresh[today.entries[i].Key] {
			known[m] = true
		}
	}
	return known
}

// addCoveragePage has the HTML report be that of coverage, with the survivors on their
// lines. A merge runs no test, and keeps the page that every gate has.
func (r *mutateRun) addCoveragePage(ctx context.Context) error {
	if r.From != nil || !slices.ContainsFunc(r.Outputs, func(o report.Output) bool { return o.Format == "html" }) {
		return nil
	}

	gate := Coverage{Data: CoverageData{TestFlags: r.TestFlags, Output: r.Output}, Files: r.Files, Reuse: new(true), Outputs: r.Outputs}
	run, err := gate.prepare(newJob(r.Request, "coverage"))
	if err != nil {
		return err
	}
	if _, err := run.measure(ctx); err != nil {
		return err
	}
	r.report.Formats["html"] = run.report.Formats["html"]
	return nil
}
