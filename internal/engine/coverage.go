package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/coverage/measure"
	"github.com/qualitygate/qualitygate/internal/coverage/merge"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/render"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
	"github.com/qualitygate/qualitygate/internal/sys/heap"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// mergeMemory lets a merge run in the smallest job that a CI service has.
const mergeMemory = 150 << 20

// Coverage is the coverage gate.
type Coverage struct {
	Filter
	Data CoverageData
	// Thresholds override the config's, in percent.
	Thresholds map[verdict.Metric]float64
	// Out, if set, is the file in which the data is saved.
	Out string
	// Shard, if set, is "I/N": the share of the packages to test.
	Shard *string
	// Timings, if set, is saved data by whose times the shards are balanced.
	Timings *string
	// Base, if set, is the saved data of the commit to compare the figures with.
	Base *string
	// Files, if there are any, are globs for the only files to judge.
	Files []string
	// Reuse, if set, overrides coverage.reuse. Explain prints why each package runs.
	Reuse   *bool
	Explain bool
	// PerTest records which tests reach each item.
	PerTest bool
	// TestsFor, if set, is "FILE:LINE". The run then names its tests, and judges nothing.
	TestsFor *string
	// Outputs are the reports that the front end will write.
	Outputs []report.Output
}

// CoverageData says where coverage comes from. By default that is a run of go test.
type CoverageData struct {
	TestFlags []string
	// Exec is shell text to run instead.
	Exec *string
	// From has saved data to merge instead.
	From []string
	// Output gets what the tests print.
	Output io.Writer
}

func (Coverage) name() string { return "coverage" }

func (t Coverage) run(ctx context.Context, j *job) error {
	// These come first, as --out may name the same file.
	earlier, err := t.readEarlier(j.Dir)
	if err != nil {
		return err
	}
	files := t.dataFiles(j.Dir)
	if err := emptyFiles(files); err != nil {
		return err
	}

	j.report.AddError(t.check(ctx, j, earlier))
	if len(j.report.Problems) > 0 {
		j.withholdData(files)
	}
	return nil
}

func (t Coverage) check(ctx context.Context, j *job, earlier earlierRuns) error {
	run, err := t.prepare(j)
	if err != nil {
		return err
	}
	run.request.Seconds = earlier.seconds
	if t.TestsFor != nil {
		return run.findTests(ctx)
	}

	known, err := j.openFilter(ctx, t.Filter)
	if err != nil {
		return err
	}
	defer known.close()

	all, err := run.measure(ctx)
	if all == nil || t.Shard != nil {
		return err
	}
	j.report.AddError(err)
	keepGaps(all)

	var changed *verdict.Result
	if known.change != nil {
		changed = known.changedCode(all)
	}
	res := known.filterGaps(all, cmp.Or(changed, all), run.unjudged)
	j.report.Findings = res.Findings
	j.report.Warnings = append(j.report.Warnings, res.Warnings...)
	for _, shortfall := range res.Shortfalls {
		j.report.Failures = append(j.report.Failures, shortfall.String())
	}
	if changed != nil || earlier.base != nil {
		render.SummarizeBase(j.report, all.Totals, changed, earlier.base)
	}
	return nil
}

// A coverageRun is a job that is ready to gather coverage.
type coverageRun struct {
	*job
	Coverage
	request measure.Request
	scope   *scope.Scope
	// options has those of each module, by the path of its config.
	options map[string]verdict.Options
	// judged is the scope less the unjudged files, which --file leaves out.
	judged   *scope.Scope
	unjudged []*source.File
}

// prepare checks the task, and reads the packages and their configs.
func (t Coverage) prepare(j *job) (*coverageRun, error) {
	request, err := t.measureRequest(j)
	if err != nil {
		return nil, err
	}
	if t.Data.From != nil {
		heap.Confine(mergeMemory)
	}

	s, options, err := t.openScope(j)
	if err != nil {
		return nil, err
	}
	s.NoCache = j.NoCache

	r := &coverageRun{job: j, Coverage: t, request: request, scope: s, options: options}
	r.request.Reuse = r.reuse()
	return r, r.focus()
}

// measure gathers the data and checks it. It puts the figures and failed tests in
// the report, and leaves the gaps and shortfalls to the caller. An error may come
// with a result.
func (r *coverageRun) measure(ctx context.Context) (*verdict.Result, error) {
	data, gatherErr := r.gather(ctx)
	if data == nil {
		return nil, gatherErr
	}

	res, checkErr := verdict.Check(r.judged, data, r.options)
	render.Summarize(r.report, r.judged, data, res, r.rowsByFile())
	if r.Shard != nil {
		r.report.Verdict = fmt.Sprintf("shard %s, thresholds left to the merge: %s", *r.Shard, r.report.Verdict)
	}

	// What could not be checked must not come back as a pass in a later merge.
	if gatherErr != nil || checkErr != nil {
		return res, errors.Join(gatherErr, checkErr)
	}
	if r.Out == "" || len(r.report.Problems) > 0 {
		return res, nil
	}
	if r.Shard == nil && r.Files == nil {
		data.Totals = render.Totals(res.Totals)
	}
	return res, atomicfile.Write(r.Out, data.Encode())
}

// openScope reads the packages, and the options of each by the path of its config.
func (t Coverage) openScope(j *job) (*scope.Scope, map[string]verdict.Options, error) {
	if err := j.open(j.Patterns); err != nil {
		return nil, nil, err
	}

	options, globs := map[string]verdict.Options{}, map[string]verdict.Globs{}
	for _, module := range j.set.Modules() {
		cfg, err := j.configAt(module.Config)
		if err != nil {
			return nil, nil, err
		}
		opts := verdict.Options(config.Get[coverage.Options](cfg, "coverage"))
		for m, percent := range t.Thresholds {
			*opts.Threshold(m) = percent
		}
		options[module.Config], globs[module.Config] = opts, opts.Globs()
	}

	warnings, err := verdict.CheckGlobs(j.set, globs)
	j.report.Warnings = append(j.report.Warnings, warnings...)
	if err != nil {
		return nil, nil, err
	}

	s, err := scope.New(j.set, func(m *source.Module) []string { return options[m.Config].Exclude })
	return s, options, err
}

// gather measures or merges. Data that it gives has every file of the scope.
func (r *coverageRun) gather(ctx context.Context) (*record.Data, error) {
	if r.Data.From == nil {
		res, err := measure.Run(ctx, r.scope, r.request)
		r.report.Warnings = append(r.report.Warnings, res.Warnings...)
		if r.Data.Exec == nil {
			render.SummarizeTests(r.report, res.Ran, res.Reused)
		}
		return res.Data, err
	}

	res, err := merge.Read(ctx, r.scope, merge.Request{Paths: r.Data.From, Flags: r.request.Flags, Progress: r.Progress})
	if err != nil {
		return nil, err
	}
	if err := r.scope.Complete(ctx, res.Data, r.request.Flags); err != nil {
		return nil, err
	}
	if res.Skipped > 0 {
		r.say("skipped %s of other packages", spelling.Count(res.Skipped, "block"))
	}
	return res.Data, res.Data.MissingShards()
}
