package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/report"
)

func formatCommand() *cli.Command {
	return &cli.Command{
		Name:      "fmt",
		Usage:     "format Go files with the configured formatters",
		UsageText: "qualitygate fmt [--diff] [flags] [packages]",
		Description: `Runs the formatters that the config enables, or else gofmt, on the files of every
platform. With --diff it writes nothing, and exits with 1 if a file would change.`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "diff", Local: true, Usage: "print a patch, and change no file"},
			&cli.StringSliceFlag{Name: "enable", Local: true, Usage: "also run these `FORMATTERS`"},
			&cli.StringSliceFlag{Name: "skip", Local: true, Usage: "leave out these `FORMATTERS`"},
			golangciFlag(), configFlag(), allModulesFlag(),
		},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			r, err := runEngine(ctx, cmd, func(cmd *cli.Command, req *engine.Request) {
				req.Patterns = cmd.Args().Slice()
				req.Task = engine.Format{Golangci: optional(cmd, "golangci"), Skip: list(cmd, "skip"), Enable: list(cmd, "enable"), Diff: cmd.Bool("diff")}
			})
			if err != nil {
				return err
			}
			return conclude(r, []report.Output{textOnStdout})
		},
	}
}
