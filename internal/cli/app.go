// Package cli is the command line. It parses flags into a request for the engine,
// prints the report, and gives the exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/heap"
	"github.com/qualitygate/qualitygate/internal/vettool"
)

// headroom lets the syntax rules get through about 400,000 lines without a
// garbage collection.
const headroom = 320 << 20

// outcomes has, for each exit code, what a command returns once it has printed its verdict.
var outcomes = []error{nil, errors.New("failed"), errors.New("could not check")}

func exitCode(code int) error { return outcomes[code] }

// Main runs the command line and returns the exit code.
func Main(args []string) int {
	heap.Allow(headroom)
	if vettool.Invoked(args[1:]) {
		return exit(vettool.Main(args[1:]))
	}
	// The first signal lets a command clean up. The second ends the process.
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop)
	// A closed stdout is then an error that can be reported, and not a signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	return exit(app().Run(ctx, args))
}

// exit prints an error that no report has, and gives the exit code.
func exit(err error) int {
	if code := slices.Index(outcomes, err); code >= 0 {
		return code
	}
	r := &report.Report{}
	r.Dir, _ = os.Getwd()
	r.AddError(err)
	r.WriteErrors(os.Stderr)
	return report.Unchecked
}

func app() *cli.Command {
	root := staticCommand()
	root.Commands = []*cli.Command{
		coverageCommand(),
		mutateCommand(),
		contractsCommand(),
		initCommand(),
		baselineCommand(),
		formatCommand(),
		configCommand(),
		explainCommand(),
		lspCommand(),
		runCommand(),
		runsCommand(),
		releaseCommand(),
		versionCommand(),
	}
	for _, c := range root.Commands {
		c.Before = refuseEarlyFlags
	}
	root.EnableShellCompletion = true
	root.ConfigureShellCompletionCommand = func(c *cli.Command) {
		c.Hidden, c.Usage = false, "print a completion script for bash, zsh, fish or pwsh"
	}
	root.ExitErrHandler = func(context.Context, *cli.Command, error) {} // Main decides
	_ = root.Walk(func(c *cli.Command) error {
		c.DisableSliceFlagSeparator = true // paths and commands may hold commas
		c.OnUsageError = usageError
		return nil
	})
	return root
}

// refuseEarlyFlags stops a command that would not see the flags before its name,
// which the parser has taken for those of the static gate.
func refuseEarlyFlags(ctx context.Context, cmd *cli.Command) (context.Context, error) {
	if names := cmd.Root().LocalFlagNames(); len(names) > 0 {
		return ctx, fmt.Errorf("--%s stands before the command: write `%s [flags]`", names[0], cmd.FullName())
	}
	return ctx, nil
}

func usageError(_ context.Context, cmd *cli.Command, err error, _ bool) error {
	return fmt.Errorf("%w (see `%s --help`)", err, cmd.FullName())
}
