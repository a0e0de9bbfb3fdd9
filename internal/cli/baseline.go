package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/baseline"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/static"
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

// chore makes the action of a command that checks code in order to write files.
// Findings do not fail it.
func chore(do func(context.Context, *job) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		r := gate{name: cmd.Name, check: do}.run(ctx, cmd)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		for _, warning := range r.Warnings {
			fmt.Fprintln(os.Stderr, report.StyleFor(os.Stderr).Yellow("warning:"), report.Inline(warning))
		}
		for _, note := range r.Notes {
			fmt.Println(note)
		}
		if r.WriteErrors(os.Stderr); len(r.Problems) > 0 {
			return exitCode(report.Unchecked)
		}
		return nil
	}
}

// say adds a line to what a chore prints.
func (j *job) say(format string, args ...any) {
	j.report.Notes = append(j.report.Notes, fmt.Sprintf(format, args...))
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
	req, err := j.staticRequest(packages)
	if err != nil {
		return err
	}
	return j.writeBaselines(ctx, req)
}

// writeBaselines records or prunes, if all could be checked.
func (j *job) writeBaselines(ctx context.Context, req static.Request) error {
	files, err := baseline.Load(j.set)
	if err != nil {
		return err
	}
	today := j.surveyAll(ctx, req)
	if len(j.report.Problems) > 0 {
		j.say("no baseline was written, since not everything could be checked")
		return nil
	}
	for _, f := range files {
		own := survey{files.Share(f, today.entries), today.checked}
		if j.cmd.Bool("prune") {
			err = errors.Join(err, j.prune(f, own))
		} else {
			err = errors.Join(err, j.record(f, own))
		}
	}
	return err
}

// surveyAll runs the gates, and puts in the report what they could not check.
func (j *job) surveyAll(ctx context.Context, req static.Request) survey {
	defer func() { j.report.AddError(ctx.Err()) }()
	var r report.Report
	packages, _ := splitArgs(j.cmd)
	ran := static.Check(ctx, req, &r)
	today := survey{baseline.Take(j.set, r.Findings).Entries, req.Scope(packages, ran).Checked()}
	j.report.Problems, j.report.Warnings = append(j.report.Problems, r.Problems...), append(j.report.Warnings, r.Warnings...)
	if modules := j.report.Summary.UncheckedModules; modules != nil {
		j.report.Warnings = append(j.report.Warnings, report.Count(len(modules), "nested module")+" not checked: add --all-modules")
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
	name := report.Inline(source.Rel(j.report.Dir, f.Path))
	if !f.Exists {
		j.say("recorded %s in %s", countEntries(len(entries)), name)
		return nil
	}
	slack := baseline.Tighten(today.entries, f.Entries, today.checked)
	j.say("recorded %s in %s: %d added or raised, %d removed, %d lowered",
		countEntries(len(entries)), name, len(baseline.Beyond(entries, f.Entries)), len(slack.Fixed), len(slack.Lowered))
	return nil
}

func (j *job) prune(f *baseline.File, today survey) error {
	name := report.Inline(source.Rel(j.report.Dir, f.Path))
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
	j.say("%s has %s: %d removed, %d lowered", name, countEntries(len(slack.Kept)), len(slack.Fixed), len(slack.Lowered))
	return nil
}
