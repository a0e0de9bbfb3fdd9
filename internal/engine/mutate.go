package engine

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/trial"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/render"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// Mutate is the mutation gate.
type Mutate struct {
	Filter
	TestFlags []string
	// Score, if set, overrides the config's general threshold.
	Score *float64
	// Strict makes the config's warn count for nothing.
	Strict bool
	// Files, if there are any, are globs for the only files to mutate.
	Files []string
	// ID, if set, is the only mutant to try. With Diff, it is only printed.
	ID   *string
	Diff bool
	// Shard, if set, is "I/N": the share of the mutants to try.
	Shard *string
	// Out, if set, is the file in which the verdicts are saved. From has such files to merge.
	Out  string
	From []string
	// Output gets what the tests of a coverage page print.
	Output io.Writer
	// Outputs are the reports that the front end will write.
	Outputs []report.Output
}

func (Mutate) name() string { return "mutate" }

func (t Mutate) run(ctx context.Context, j *job) error {
	files := Coverage{Out: t.Out, Data: CoverageData{From: t.From}}.dataFiles(j.Dir)
	if err := emptyFiles(files); err != nil {
		return err
	}

	j.report.AddError(t.check(ctx, j))
	if len(j.report.Problems) > 0 {
		j.withholdData(files)
	}
	return nil
}

// A mutateRun is a job that is ready to try mutants.
type mutateRun struct {
	*job
	Mutate
	scope *scope.Scope
	flags scope.Flags
	shard record.Shard
	focus mutation.Focus
	// options has those of each module, by the path of its config.
	options map[string]mutation.Options
}

func (t Mutate) check(ctx context.Context, j *job) error {
	r, err := t.prepare(j)
	if err != nil {
		return err
	}
	known, err := j.openFilter(ctx, t.Filter)
	if err != nil {
		return err
	}
	defer known.close()
	if known.change != nil {
		r.focus.Lines = known.change.Lines()
	}

	plan, err := r.plan(ctx)
	if err != nil {
		return err
	}
	if t.Diff {
		plan.ShowDiff(j.report)
		return nil
	}
	res, err := r.decide(ctx, plan)
	if err != nil {
		return err
	}

	r.judge(res, known)
	if t.Out != "" && len(j.report.Problems) == 0 {
		j.report.AddError(atomicfile.Write(t.Out, res.Encode()))
	}
	return r.addCoveragePage(ctx)
}

// checkFlags refuses flags that would be ignored beside others.
func (t Mutate) checkFlags() error {
	switch {
	case t.Diff && t.ID == nil:
		return errors.New("--diff prints one mutant, so it needs --id")
	case t.Shard != nil && (t.From != nil || t.ID != nil):
		return errors.New("--shard cannot be used with --from or --id")
	case t.From != nil && t.TestFlags != nil:
		return errors.New(t.TestFlags[0] + " is for go test, which --from does not run")
	}
	return nil
}

// prepare checks the task, and reads the packages and their configs.
func (t Mutate) prepare(j *job) (r *mutateRun, err error) {
	if err := t.checkFlags(); err != nil {
		return nil, err
	}
	r = &mutateRun{job: j, Mutate: t, flags: append(scope.Tags(j.Tags), scope.ParseFlags(t.TestFlags)...)}
	if t.Shard != nil {
		if r.shard, err = parseShard(*t.Shard, t.Out); err != nil {
			return nil, err
		}
	}

	if err := r.openScope(); err != nil {
		return nil, err
	}
	if t.Files != nil {
		r.focus.Files, err = j.chooseFiles(r.scope, t.Files)
	}
	return r, err
}

func (r *mutateRun) openScope() error {
	if err := r.open(r.Patterns); err != nil {
		return err
	}
	configs, err := r.configsOf(r.set)
	if err != nil {
		return err
	}

	r.options = map[string]mutation.Options{}
	globs := map[string]verdict.Globs{}
	for path, cfg := range configs {
		opts := config.Get[mutation.Options](cfg, "mutation")
		if r.Score != nil {
			opts.Score = *r.Score
		}
		r.options[path], globs[path] = opts, verdict.Globs{Section: "mutation", Exclude: opts.Exclude, Paths: slices.Sorted(maps.Keys(opts.Paths))}
	}
	warnings, err := verdict.CheckGlobs(r.set, globs)
	r.report.Warnings = append(r.report.Warnings, warnings...)
	if err != nil {
		return err
	}

	r.scope, err = scope.New(r.set, func(m *source.Module) []string {
		return slices.Concat(r.coverageOptions(m).Exclude, r.options[m.Config].Exclude)
	})
	if err != nil {
		return err
	}
	r.scope.NoCache = r.NoCache
	return nil
}

func (r *mutateRun) coverageOptions(m *source.Module) coverage.Options {
	return config.Get[coverage.Options](r.configs[m.Config], "coverage")
}

func (r *mutateRun) plan(ctx context.Context) (*mutation.Plan, error) {
	r.Progress.Set("finding mutants")
	plan, err := mutation.NewPlan(ctx, r.scope, r.flags, r.focus)
	if err != nil {
		return nil, err
	}
	r.report.Warnings = append(r.report.Warnings, plan.Warnings...)

	if r.Shard != nil {
		plan.Share(r.shard)
	}
	if r.ID != nil {
		return plan, plan.Only(*r.ID)
	}
	return plan, nil
}

// isPartial reports whether the run has only some of a function's mutants.
func (r *mutateRun) isPartial() bool { return r.Since != nil || r.ID != nil || r.Shard != nil }

// decide tries the mutants, or merges their verdicts.
func (r *mutateRun) decide(ctx context.Context, plan *mutation.Plan) (res *mutation.Result, err error) {
	if r.From != nil {
		res, err = plan.Merge(r.From, r.focus)
	} else {
		res, err = r.try(ctx, plan)
	}
	if err != nil {
		return nil, err
	}

	// A change or a shard may well have no covered mutant. All of the code may not.
	if res.Score(res.Mutants).Total > 0 || r.Since != nil || r.Shard != nil {
		return res, nil
	}
	if len(plan.Due()) == 0 {
		return nil, errors.New("there is no mutant to try: all code of these packages is a test, generated, excluded, unbuilt or ignored")
	}
	return nil, errors.New("no test reaches any mutant, so there is no score: `qualitygate coverage` shows what to test")
}

func (r *mutateRun) try(ctx context.Context, plan *mutation.Plan) (*mutation.Result, error) {
	opts := config.Get[mutation.Options](r.config, "mutation")
	res, err := trial.Run(ctx, r.scope, trial.Request{
		Mutants: plan.Due(), Build: plan.Build, Flags: r.flags, FindIdle: !r.isPartial() && r.Files == nil, Thorough: r.ID != nil,
		MaxMemory: uint64(opts.Memory) << 20, Keep: opts.Keep, Outputs: r.outputFiles(r.Out, r.Outputs), Progress: r.Progress,
		Always: func(pkg *source.Package) bool {
			return slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return glob.Any(r.coverageOptions(pkg.Module).Always, f.Rel()) })
		},
	})
	if err != nil {
		return nil, err
	}

	r.report.Warnings = append(r.report.Warnings, res.Warnings...)
	render.SummarizeTests(r.report, res.Ran, res.Reused)
	return &mutation.Result{Plan: plan, Result: res}, nil
}
