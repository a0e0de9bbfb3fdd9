package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/engine"
)

func configCommand() *cli.Command {
	return &cli.Command{
		Name:      "config",
		Usage:     "print the settings in force for a file, and where each came from",
		UsageText: "qualitygate config [flags] [PATH]",
		Flags:     append(runFormatFlags("text", "json"), golangciFlag()),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			r, err := runEngine(ctx, cmd, func(cmd *cli.Command, req *engine.Request) {
				req.Patterns, req.Task = cmd.Args().Slice(), engine.Settings{Golangci: optional(cmd, "golangci")}
			})
			if err != nil {
				return err
			}
			if err := r.Err(); err != nil {
				return err
			}
			return show(cmd, r)
		},
	}
}
