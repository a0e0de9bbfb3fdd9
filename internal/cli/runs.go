package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/lanes/launch"
	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/remote"
	"github.com/qualitygate/qualitygate/internal/lanes/render"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

func runsCommand() *cli.Command {
	return &cli.Command{
		Name:      "runs",
		Usage:     "watch, stop and resume runs of lanes",
		UsageText: "qualitygate runs list|status|logs|stop|resume [flags] [RUN]",
		Description: `It knows this project's last 20 runs, in the foreground or the background.
Without an id, a command is about the latest.

Examples:
  qualitygate runs logs --tail 20 --stream   follow the latest run
  qualitygate runs status --wait             wait for it, and exit as it does
  qualitygate runs resume                    go on from the first step that did not pass`,
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if name := cmd.Args().First(); name != "" {
				return fmt.Errorf("unknown command %q%s", name, spelling.Hint(name, []string{"list", "status", "logs", "stop", "resume"}))
			}
			return listRuns(ctx, cmd)
		},
		Commands: []*cli.Command{
			{Name: "list", Usage: "list the runs, the latest first", Flags: runFormatFlags("text", "json"), Action: listRuns},
			runSubcommand("status", "show a run's state, its current step and command, and its results so far", runStatus, append(runFormatFlags(runFormats...),
				&cli.BoolFlag{Name: "wait", Usage: "wait for the run to end, and exit with its status"})...),
			runSubcommand("logs", "print all that a run's commands printed", runLogs, configFlag(),
				&cli.IntFlag{Name: "tail", Usage: "print only the last `N` lines", HideDefault: true},
				&cli.BoolFlag{Name: "stdout", Usage: "print only what the commands wrote to stdout"},
				&cli.BoolFlag{Name: "stderr", Usage: "print only what the commands wrote to stderr"},
				&cli.BoolFlag{Name: "stream", Usage: "go on printing until the run ends"}),
			runSubcommand("stop", "stop a run as Ctrl-C would, and wait for its cleanup", stopRun, configFlag()),
			runSubcommand("resume", "go on from the first step that did not pass", resumeRun, outcomeFlags()...),
			internalCommand("work", launch.Work),
			internalCommand("serve", remote.Serve),
		},
	}
}

// internalCommand makes a command that runs lanes for another process of ours.
func internalCommand(name string, serve func(context.Context, io.Reader, io.Writer) error) *cli.Command {
	return &cli.Command{Name: name, Hidden: true, Action: func(ctx context.Context, _ *cli.Command) error {
		confineHeap()
		return serve(ctx, os.Stdin, os.Stdout)
	}}
}

func runStore(cmd *cli.Command) (*record.Store, error) {
	req, err := placeRequest(cmd)
	if err != nil {
		return nil, err
	}
	project, err := plan.Locate(req)
	if err != nil {
		return nil, err
	}
	return project.Store, nil
}

// runSubcommand makes a command that is about one run.
func runSubcommand(name, usage string, act func(context.Context, *cli.Command, *record.Store, *record.Run) error, flags ...cli.Flag) *cli.Command {
	return &cli.Command{Name: name, Usage: usage, ArgsUsage: "[RUN]", Flags: flags, Action: func(ctx context.Context, cmd *cli.Command) error {
		if cmd.NArg() > 1 || cmd.NArg() == 1 && cmd.Args().First() == "" {
			return errors.New("name one run, or none for the latest")
		}
		store, err := runStore(cmd)
		if err != nil {
			return err
		}
		run, err := store.Find(cmd.Args().First())
		if err != nil {
			return err
		}
		return act(ctx, cmd, store, run)
	}}
}

func listRuns(_ context.Context, cmd *cli.Command) error {
	store, err := runStore(cmd)
	if err != nil {
		return err
	}

	// The runs that can be read are listed, whatever is wrong with others.
	runs, err := store.List()
	r := render.List(runs)
	r.AddError(err)
	if err := show(cmd, r); err != nil {
		return err
	}
	return err
}

func runStatus(ctx context.Context, cmd *cli.Command, store *record.Store, run *record.Run) error {
	outputs, err := runOutputs(cmd, runFormats...)
	if err != nil {
		return err
	}
	if cmd.Bool("wait") {
		if run, err = launch.Await(ctx, store, run.ID); err != nil {
			return err
		}
	}

	if slices.Contains(outputs, textOnStdout) {
		render.Status(os.Stdout, run)
	}
	r := render.Report(run)
	switch {
	case cmd.Bool("wait"):
		return conclude(r, outputs)
	case run.State != record.Running:
		defer r.WriteSummary(os.Stderr)
	}
	return r.Write(outputs, os.Stdout)
}

func runLogs(ctx context.Context, cmd *cli.Command, store *record.Store, run *record.Run) error {
	view := launch.View{Tail: cmd.Int("tail"), Follow: cmd.Bool("stream")}
	if view.Tail < 0 {
		return errors.New("--tail: the least value is 0")
	}
	if !cmd.IsSet("tail") {
		view.Tail = -1
	}

	switch stdout, stderr := cmd.Bool("stdout"), cmd.Bool("stderr"); {
	case stdout && stderr:
		return errors.New("--stdout and --stderr each pick one stream: leave out both to see all")
	case stdout:
		view.Stream = record.Stdout
	case stderr:
		view.Stream = record.Stderr
	}
	return launch.Logs(ctx, store, run.ID, view, os.Stdout)
}

func stopRun(ctx context.Context, _ *cli.Command, store *record.Store, run *record.Run) error {
	if run.State != record.Running {
		_, err := fmt.Printf("run %s had ended already: %s\n", run.ID, run.State)
		return err
	}

	run, err := launch.Stop(ctx, store, run.ID)
	if err != nil {
		return err
	}
	render.Status(os.Stdout, run)
	return nil
}

func resumeRun(ctx context.Context, cmd *cli.Command, _ *record.Store, run *record.Run) error {
	switch run.State {
	case record.Running:
		return fmt.Errorf("run %s is still going: see `qualitygate runs status`", run.ID)
	case record.Passed:
		return fmt.Errorf("run %s passed, so there is nothing to resume", run.ID)
	}
	return start(ctx, cmd, run)
}
