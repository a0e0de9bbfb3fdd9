package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

func baselineCommand() *cli.Command {
	return &cli.Command{
		Name:      "baseline",
		Usage:     "record today's findings, so that only new or worse ones fail",
		UsageText: "qualitygate baseline [flags] [packages] [-- go test flags]",
		Description: `Writes the findings to ` + baseline.Name + `, which you commit. It changes only
the entries of the packages and rules that ran, and none if something could not
be checked.

Examples:
  qualitygate baseline             accept all that the static gate finds today
  qualitygate baseline --coverage  also what each function's tests miss
  qualitygate baseline --prune     drop what has been fixed; never adds`,
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "prune", Local: true, Usage: "only remove fixed entries and lower ceilings"},
			recordCoverageFlag(),
			&cli.StringSliceFlag{Name: "from", Local: true, TakesFile: true, Usage: "with --coverage, run no test and merge the data at `PATH`"},
			&cli.StringFlag{Name: "exec", Local: true, Usage: "with --coverage, run the shell `COMMAND` instead of go test"},
			configFlag(), allModulesFlag(),
		}, staticFlags()...),
		Action: chore(recordBaseline),
	}
}

func recordCoverageFlag() cli.Flag {
	return &cli.BoolFlag{Name: "coverage", Local: true, Usage: "also run the tests, and record what they miss in each function"}
}

// A survey is today's entries, and the keys for which they are complete.
type survey struct {
	entries []baseline.Entry
	checked func(baseline.Key) bool
}

func recordBaseline(ctx context.Context, j *job) error {
	packages, testFlags := splitArgs(j.cmd)
	if !j.cmd.Bool("coverage") && (testFlags != nil || j.cmd.IsSet("from") || j.cmd.IsSet("exec")) {
		return errors.New("--from, --exec and flags for go test need --coverage")
	}
	req, files, err := j.baselineRequest(packages)
	if err != nil {
		return err
	}
	write := j.record
	if j.cmd.Bool("prune") {
		write = j.prune
	}
	j.writeBaselines(ctx, req, files, write)
	return nil
}

func (j *job) baselineRequest(packages []string) (req lint.Request, files baseline.Files, err error) {
	if req, err = j.staticRequest(packages); err == nil {
		files, err = baseline.Load(j.set)
	}
	return req, files, err
}

// writeBaselines gives each file its share of today's entries, if all could be checked.
func (j *job) writeBaselines(ctx context.Context, req lint.Request, files baseline.Files, write func(*baseline.File, survey) error) {
	today := j.surveyAll(ctx, req)
	if j.report.AddError(ctx.Err()); len(j.report.Problems) > 0 {
		j.say("no baseline was written, since not everything could be checked")
		return
	}
	for _, f := range files {
		j.report.AddError(write(f, survey{files.Share(f, today.entries), today.checked}))
	}
}

// surveyAll runs the gates, and puts in the report what they could not check.
func (j *job) surveyAll(ctx context.Context, req lint.Request) survey {
	var r report.Report
	packages, _ := splitArgs(j.cmd)
	ran := lint.Check(ctx, req, &r)
	today := survey{baseline.Take(j.set, r.Findings).Entries, req.Scope(packages, ran).Checked()}
	j.report.Problems, j.report.Warnings = append(j.report.Problems, r.Problems...), append(j.report.Warnings, r.Warnings...)
	if modules := j.report.Summary.UncheckedModules; modules != nil {
		j.report.Warnings = append(j.report.Warnings, spelling.Count(len(modules), "nested module")+" not checked: add --all-modules")
	}
	if !j.cmd.Bool("coverage") || len(j.report.Problems) > 0 {
		return today
	}
	res, err := j.coverage(ctx)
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
