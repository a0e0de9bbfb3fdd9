package cli

import (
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
		Description: `Writes ` + source.ConfigName + ` at the root of the module or workspace, with the limits
and exclusions of a .golangci.yml, and records today's findings in
` + baseline.Name + `. It overwrites neither file.`,
		Flags: []cli.Flag{recordCoverageFlag(), allModulesFlag(), tagsFlag()},
		Action: writeAction(func(cmd *cli.Command, req *engine.Request) {
			req.Patterns, req.Task = cmd.Args().Slice(), engine.Init{Coverage: cmd.Bool("coverage")}
		}),
	}
}
