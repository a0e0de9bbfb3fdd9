package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/secrets"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

// A gate is a command that ends in a report and a verdict.
type gate struct {
	name string
	// formats are the names that the gate puts in its report's Formats.
	formats []string
	// check fills j.report. Its error, like any problem, makes the exit code 2,
	// and what is in the report by then is still printed.
	check func(ctx context.Context, j *job) error
}

// A job is one run of a gate.
type job struct {
	cmd      *cli.Command
	report   *report.Report
	progress *progress.Line
	// set and config, which is the one at the working directory, come from open or locate.
	set    *source.Set
	config *config.Config
	// past comes from openPast.
	past *past
	// secrets comes from scanner.
	secrets *secrets.Scanner
}

// flags gives the flags that every gate has, after the gate's own.
func (g gate) flags(own ...cli.Flag) []cli.Flag {
	return append(own,
		&cli.StringSliceFlag{Name: "format", Local: true,
			Usage: "write a report as `NAME[=FILE]`, to stdout without a file: " + strings.Join(report.Names(g.formats), ", ")},
		&cli.BoolFlag{Name: "json", Local: true, Usage: "short for --format json"},
		configFlag(),
		allModulesFlag(),
	)
}

func allModulesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "all-modules", Local: true, Usage: "also enter nested modules that are not in the workspace"}
}

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Local: true, TakesFile: true, Usage: "read `FILE` instead of the nearest " + source.ConfigName}
}

func tagsFlag() cli.Flag {
	return &cli.StringFlag{Name: "tags", Local: true, Usage: "build with these comma-separated `TAGS`"}
}

func noCacheFlag() cli.Flag {
	return &cli.BoolFlag{Name: "no-cache", Local: true, Usage: "reuse no earlier result"}
}

// action runs the gate and writes its reports.
func (g gate) action(ctx context.Context, cmd *cli.Command) error {
	values := cmd.StringSlice("format")
	if cmd.Bool("json") {
		values = append(values, "json")
	}
	outputs, err := report.ParseOutputs(values, g.formats)
	if err != nil {
		return err
	}
	r := g.run(ctx, cmd)
	if ctx.Err() != nil {
		return errors.New("interrupted") // half a report would only mislead
	}
	// Stdout comes last, so that its verdict takes in a file that could not be written.
	slices.SortFunc(outputs, func(a, b report.Output) int { return strings.Compare(b.File, a.File) })
	for output := range slices.Chunk(outputs, 1) {
		r.AddError(r.Write(output, os.Stdout))
	}
	r.WriteSummary(os.Stderr)
	return exitCode(r.ExitCode())
}

func (g gate) run(ctx context.Context, cmd *cli.Command) *report.Report {
	dir, err := os.Getwd()
	j := &job{cmd: cmd, report: &report.Report{Gate: g.name, Root: dir, Dir: dir}, progress: progress.Start(os.Stderr)}
	defer j.progress.Stop()
	defer j.closePast()
	if err == nil {
		err = g.check(ctx, j)
	}
	j.report.AddError(err)
	if j.config != nil {
		j.report.Mask = j.scanner().Mask
	}
	j.report.Finish()
	return j.report
}

// scanner knows the project's secrets, which no gate's report may show.
func (j *job) scanner() *secrets.Scanner {
	if j.secrets == nil {
		j.secrets = secrets.New(config.Get[secrets.Options](j.config, "release.sanitize"), j.set.Base())
	}
	return j.secrets
}

// open selects the packages and reads the config. A pattern that matches
// nothing, beside others that do, is recorded and does not stop the gate.
func (j *job) open(patterns []string) error {
	set, err := source.Open(j.request(patterns))
	if set == nil {
		return err
	}
	j.report.AddError(err)
	for _, dir := range set.Unchecked {
		j.report.Summary.UncheckedModules = append(j.report.Summary.UncheckedModules, source.Rel(set.Root, dir))
	}
	for _, m := range set.Modules() {
		j.report.AddError(errors.Join(m.Unreadable...))
		j.report.AddError(m.TooNew())
	}
	return j.use(set)
}

// locate is open for a gate that takes no packages.
func (j *job) locate() error {
	set, err := source.Locate(j.request(nil))
	if err != nil {
		return err
	}
	return j.use(set)
}

func (j *job) request(patterns []string) source.Request {
	return source.Request{Dir: j.report.Dir, Patterns: patterns, AllModules: j.cmd.Bool("all-modules"), Config: pathFlag(j.cmd, "config", j.report.Dir)}
}

func (j *job) use(set *source.Set) (err error) {
	j.set, j.report.Root = set, set.Root
	j.config, err = j.configAt(set.Config)
	return err
}

// configAt reads the config at path: the set's, or that of one of its modules.
func (j *job) configAt(path string) (*config.Config, error) {
	return config.Load(path, rule.Selectors())
}

// splitArgs tells the packages from the flags for go test. The parser has dropped
// the "--", but no package begins with a dash.
func splitArgs(cmd *cli.Command) (packages, testFlags []string) {
	args := cmd.Args().Slice()
	if i := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); i >= 0 {
		return args[:i], args[i:]
	}
	return args, nil
}

// list gives the values of a repeatable flag that also takes commas.
func list(cmd *cli.Command, flag string) []string {
	return strings.FieldsFunc(strings.Join(cmd.StringSlice(flag), ","), func(r rune) bool { return r == ',' || r == ' ' })
}

func pathFlag(cmd *cli.Command, name, dir string) string {
	path := cmd.String(name)
	if path == "" {
		return ""
	}
	return source.Abs(dir, path)
}
