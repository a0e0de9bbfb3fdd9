package cli

import (
	"os"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/source"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "turn the gate on: write a config and a baseline, and print the steps for CI",
		UsageText: "qualitygate init [flags]",
		Description: `Writes ` + source.ConfigName + ` at the root of the module or workspace, and records
today's findings in ` + baseline.Name + `. It overwrites neither file. The config
runs the linters of the project's .golangci.yml, or else a few that find bugs.`,
		Flags: []cli.Flag{recordCoverageFlag(), golangciFlag(), allModulesFlag(), tagsFlag()},
		Action: writeAction(func(cmd *cli.Command, req *engine.Request) {
			req.Patterns, req.Task = cmd.Args().Slice(), engine.Init{Coverage: cmd.Bool("coverage"), Output: os.Stderr, Golangci: optional(cmd, "golangci")}
		}),
	}
}
