package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

// A gate is a command that ends in a report and a verdict.
type gate struct {
	// formats are the names that the gate puts in its report's Formats.
	formats []string
	parse   parser
}

// A parser gives a request its task and its patterns.
type parser func(cmd *cli.Command, req *engine.Request)

// flags gives the flags that every gate has, after the gate's own.
func (g gate) flags(own ...cli.Flag) []cli.Flag {
	return append(own,
		&cli.StringSliceFlag{Name: "format", Local: true,
			Usage: "write a report as `NAME[=FILE]`, to stdout without a file: " + strings.Join(report.Names(g.formats), ", ")},
		&cli.BoolFlag{Name: "json", Local: true, Usage: "short for --format json"},
		&cli.StringFlag{Name: "sarif-category", Local: true, Usage: "the `CATEGORY` of the SARIF report, in place of one from the module and platform; '' leaves it to the upload"},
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
	if cmd.Bool("watch") {
		return g.watch(ctx, cmd, outputs)
	}

	r, err := g.report(ctx, cmd)
	if err != nil {
		return err
	}
	return conclude(r, outputs)
}

func (g gate) report(ctx context.Context, cmd *cli.Command) (*report.Report, error) {
	r, err := runEngine(ctx, cmd, g.parse)
	if err == nil && cmd.IsSet("sarif-category") {
		r.Category = cmd.String("sarif-category")
	}
	return r, err
}

// conclude writes the reports and the summary, and gives the exit code.
func conclude(r *report.Report, outputs []report.Output) error {
	_ = r.Write(outputs, os.Stdout) // the summary and the exit code have its errors
	r.WriteSummary(os.Stderr)
	return exitCode(r.ExitCode())
}

// cleanupTime is how long an interrupted run may go on. An analyzer cannot be
// stopped, so after that the process ends without it.
const cleanupTime = 2500 * time.Millisecond

// runEngine reads the flags that all tasks share, and runs the command's task.
func runEngine(ctx context.Context, cmd *cli.Command, parse parser) (*report.Report, error) {
	dir, err := os.Getwd()
	if err != nil {
		r := &report.Report{Gate: strings.Replace(cmd.Name, "qualitygate", "static", 1)}
		r.AddError(err)
		return r, nil
	}
	req := engine.Request{
		Dir: dir, AllModules: cmd.Bool("all-modules"), Config: cmd.String("config"),
		Tags: cmd.String("tags"), NoCache: cmd.Bool("no-cache"), Progress: progress.Start(os.Stderr),
	}
	defer req.Progress.Stop()
	parse(cmd, &req)

	done := make(chan *report.Report, 2)
	go func() { done <- engine.Run(ctx, req) }()
	stop := context.AfterFunc(ctx, func() {
		<-time.After(cleanupTime)
		done <- nil
	})
	defer stop()

	r := <-done
	if ctx.Err() != nil {
		return nil, errors.New("interrupted") // half a report would only mislead
	}
	return r, nil
}

// optional gives nil for a flag that is not set. An empty value, as from an unset
// variable, must not pass for that.
func optional(cmd *cli.Command, flag string) *string {
	if !cmd.IsSet(flag) {
		return nil
	}
	return new(cmd.String(flag))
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
