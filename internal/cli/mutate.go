package cli

import (
	"os"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation"
	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/report"
)

func mutateCommand() *cli.Command {
	g := gate{formats: mutation.Formats, parse: parseMutate}
	return &cli.Command{
		Name:      "mutate",
		Usage:     "plant small faults, and report those that no test notices",
		UsageText: "qualitygate mutate [flags] [packages] [-- go test flags]",
		Description: `Plants one fault at a time in the packages, by default ./..., and runs those of
their tests that reach it. Your tree is not written. It exits with 0 for a pass,
1 if too many mutants survive, and 2 if something could not be checked, as when
a test fails without a mutant.

Examples:
  qualitygate mutate --since origin/main         only the changed lines
  qualitygate mutate --score 80 ./store/...      a lower threshold, for some packages
  qualitygate mutate --id 3fa2c1d0e4b7           try one mutant again
  qualitygate mutate --id 3fa2c1d0e4b7 --diff    print it as a patch
  qualitygate mutate --format html=mutants.html  coverage, with survivors on their lines
  qualitygate mutate --shard 2/4 --out 2.json    one share of a CI matrix
  qualitygate mutate --from '*.json'             merge the shards, and gate`,
		Flags:  g.flags(append(mutateFlags(), filterFlags()...)...),
		Action: g.action,
	}
}

func mutateFlags() []cli.Flag {
	return []cli.Flag{
		&cli.FloatFlag{Name: "score", Local: true, Value: 100, Validator: percentage, Usage: "the least `PERCENT` of covered mutants that must be killed"},
		&cli.StringSliceFlag{Name: "file", Local: true, TakesFile: true, Usage: "mutate only the files that match `GLOB`"},
		&cli.StringFlag{Name: "id", Local: true, Usage: "try only the mutant with this `ID`"},
		&cli.BoolFlag{Name: "diff", Local: true, Usage: "with --id, run no test and print the mutant as a patch"},
		&cli.StringFlag{Name: "shard", Local: true, Usage: "try share `I/N` of the mutants, and leave the thresholds to the merge"},
		&cli.StringFlag{Name: "out", Local: true, TakesFile: true, Usage: "save the verdicts in `FILE`, for --from"},
		&cli.StringSliceFlag{Name: "from", Local: true, TakesFile: true, Usage: "run no test, and merge `PATH`: a file from --out, or a directory or glob of them"},
		&cli.BoolFlag{Name: "strict", Local: true, Usage: "also fail on the survivors that the config's warn makes warnings"},
		tagsFlag(), noCacheFlag(),
	}
}

func parseMutate(cmd *cli.Command, req *engine.Request) {
	task := engine.Mutate{
		Filter: filter(cmd), Strict: cmd.Bool("strict"), ID: optional(cmd, "id"), Diff: cmd.Bool("diff"),
		Shard: optional(cmd, "shard"), Out: cmd.String("out"), Output: os.Stderr,
	}
	if cmd.IsSet("score") {
		task.Score = new(cmd.Float("score"))
	}
	if cmd.IsSet("file") {
		task.Files = cmd.StringSlice("file")
	}
	if cmd.IsSet("from") {
		task.From = cmd.StringSlice("from")
	}

	task.Outputs, _ = report.ParseOutputs(cmd.StringSlice("format"), mutation.Formats) // the gate has checked them
	req.Patterns, task.TestFlags = splitArgs(cmd)
	req.Task = task
}
