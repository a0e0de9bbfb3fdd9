package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/lanes/launch"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/render"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

// runFormats are the formats that say something of a run.
var runFormats = []string{"text", "json", "junit"}

var textOnStdout = report.Output{Format: "text"}

func runFormatFlags(formats ...string) []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "format", Usage: "write a report as `NAME[=FILE]`, to stdout without a file: " + strings.Join(formats, ", ")},
		&cli.BoolFlag{Name: "json", Usage: "short for --format json"},
		configFlag(),
	}
}

// outcomeFlags are those of a command that starts a run.
func outcomeFlags() []cli.Flag {
	return append(runFormatFlags(runFormats...),
		&cli.BoolFlag{Name: "progress", Usage: "show each command and its output on stderr as it runs"},
		&cli.BoolFlag{Name: "background", Usage: "print the run's id and return while it goes on"})
}

func runOutputs(cmd *cli.Command, formats ...string) ([]report.Output, error) {
	values := cmd.StringSlice("format")
	if cmd.Bool("json") {
		values = append(values, "json")
	}
	for _, value := range values {
		if name, _, _ := strings.Cut(value, "="); !slices.Contains(formats, name) {
			return nil, fmt.Errorf("--format: there is no format %q here: choose from %s", name, strings.Join(formats, ", "))
		}
	}
	return report.ParseOutputs(values, formats)
}

// show writes a listing, which has no verdict.
func show(cmd *cli.Command, r *report.Report) error {
	outputs, err := runOutputs(cmd, "text", "json")
	if err != nil {
		return err
	}
	return r.Write(outputs, os.Stdout)
}

// start runs a new run, or resumes one.
func start(ctx context.Context, cmd *cli.Command, run *record.Run) error {
	outputs, err := runOutputs(cmd, runFormats...)
	if err != nil {
		return err
	}
	if !cmd.Bool("background") {
		r := startHere(ctx, run, slices.Contains(outputs, textOnStdout), cmd.Bool("progress"))
		return conclude(r, slices.DeleteFunc(outputs, func(o report.Output) bool { return o == textOnStdout }))
	}
	if err := startInBackground(ctx, run, outputs); err != nil {
		return conclude(render.Refusal(err, run.Request.Dir), outputs)
	}
	return nil
}

// startHere runs in this process. The text report is printed as the steps end.
func startHere(ctx context.Context, run *record.Run, printed, live bool) *report.Report {
	confineHeap()
	var line *progress.Line
	w := launch.Watcher{Output: os.Stderr}
	if !live {
		line, w.Output = progress.Start(os.Stderr), io.Discard
	}
	defer line.Stop()

	text := &render.Text{Out: io.Discard, Style: report.StyleFor(os.Stdout), Brief: live}
	if printed {
		text.Out = line.Above(os.Stdout)
	}
	w.Changed = func(run *record.Run) {
		text.Update(run)
		line.Set("%s", render.Position(run))
	}

	if err := launch.Execute(ctx, run, w); err != nil {
		return render.Refusal(err, run.Request.Dir)
	}
	r := render.Report(run)
	r.AddError(text.Finish(run))
	return r
}

func startInBackground(ctx context.Context, run *record.Run, outputs []report.Output) error {
	if slices.ContainsFunc(outputs, func(o report.Output) bool { return o.File != "" || o.Format == "junit" }) {
		return errors.New("a background run has no report yet: ask `qualitygate runs status --wait` for it")
	}
	run, started, err := launch.Background(ctx, run)
	if err != nil {
		return err
	}

	if started {
		fmt.Fprintf(os.Stderr, "started: follow it with `qualitygate runs logs --stream %s`\n", run.ID)
	} else {
		fmt.Fprintln(os.Stderr, "this selection is running already")
	}
	if slices.Contains(outputs, textOnStdout) {
		_, err = fmt.Println(run.ID)
		return err
	}
	return render.Report(run).Write(outputs, os.Stdout)
}
