package cli

import (
	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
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
  qualitygate baseline --mutate    also the mutants that survive
  qualitygate baseline --prune     drop what has been fixed; never adds
  qualitygate baseline --renames   move entries along with renamed or moved code`,
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "prune", Local: true, Usage: "only remove fixed entries and lower ceilings"},
			&cli.BoolFlag{Name: "renames", Local: true, Usage: "only move entries to where their code has gone; needs git"},
			recordCoverageFlag(),
			&cli.BoolFlag{Name: "mutate", Local: true, Usage: "also try mutants, and record those that survive"},
			&cli.StringSliceFlag{Name: "from", Local: true, TakesFile: true, Usage: "with --coverage or --mutate, run no test and merge the data at `PATH`"},
			&cli.StringFlag{Name: "exec", Local: true, Usage: "with --coverage, run the shell `COMMAND` instead of go test"},
			configFlag(), allModulesFlag(),
		}, staticFlags()...),
		Action: writeAction(func(cmd *cli.Command, req *engine.Request) {
			task := engine.Baseline{Rules: rules(cmd), Prune: cmd.Bool("prune"), Renames: cmd.Bool("renames"), Coverage: cmd.Bool("coverage"), Mutate: cmd.Bool("mutate")}
			req.Patterns, task.Data = coverageData(cmd)
			req.Task = task
		}),
	}
}

func recordCoverageFlag() cli.Flag {
	return &cli.BoolFlag{Name: "coverage", Local: true, Usage: "also run the tests, and record what they miss in each function"}
}
