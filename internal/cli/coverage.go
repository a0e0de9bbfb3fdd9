package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/coverage/render"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/report"
)

func coverageCommand() *cli.Command {
	g := gate{formats: render.Names, parse: parseCoverage}
	return &cli.Command{
		Name:      "coverage",
		Usage:     "measure or merge the coverage of lines, branches, functions and statements",
		UsageText: "qualitygate coverage [flags] [packages] [-- go test flags]",
		Description: `Runs the tests of the packages, by default ./..., and compares their coverage of
all source with four thresholds, each 100 by default. Programs that the tests
build and run count too. It exits with 0 for a pass, 1 if a threshold is missed
or a test fails, and 2 if something could not be checked.

Examples:
  qualitygate coverage                            run the tests, and gate
  qualitygate coverage --branches 90 -- -race     a lower threshold, and a flag for go test
  qualitygate coverage --reuse --file price.go    run what an edit can affect, and judge one file
  qualitygate coverage --watch                    the same after each save, for all files
  qualitygate coverage --tests-for price.go:12    print the command for the tests of a line
  qualitygate coverage --since origin/main        check only the changed code
  qualitygate coverage --format html=cover.html   also write a page to browse
  qualitygate coverage --exec 'make e2e'          measure what a script builds and runs
  qualitygate coverage --shard 2/4 --out 2.json   one share of a CI matrix
  qualitygate coverage --from '*.json'            merge saved data or Go's profiles, and gate`,
		Flags:  append(g.flags(append(coverageFlags(), filterFlags()...)...), watchFlag()),
		Action: g.action,
	}
}

func coverageFlags() []cli.Flag {
	var flags []cli.Flag
	for _, m := range verdict.Metrics {
		flags = append(flags, &cli.FloatFlag{Name: m.String(), Local: true, Value: 100, Validator: percentage,
			Usage: "the least `PERCENT` of " + m.String() + " that passes; 0 turns it off"})
	}
	return append(flags,
		&cli.StringSliceFlag{Name: "from", Local: true, TakesFile: true,
			Usage: "run no test, and merge `PATH`: a profile, a GOCOVERDIR, a file from --out, or a directory or glob of them"},
		&cli.StringFlag{Name: "out", Local: true, TakesFile: true, Usage: "save the data in `FILE`, for --from"},
		&cli.StringFlag{Name: "exec", Local: true, Usage: "run the shell `COMMAND` instead of go test"},
		&cli.StringFlag{Name: "shard", Local: true, Usage: "test share `I/N` of the packages, and leave the thresholds to the merge"},
		&cli.StringFlag{Name: "timings", Local: true, TakesFile: true, Usage: "balance the shards by the times in `FILE`, from an earlier --out"},
		&cli.StringFlag{Name: "base", Local: true, TakesFile: true, Usage: "show the change from the figures in `FILE`, from --out at the base commit"},
		&cli.StringSliceFlag{Name: "file", Local: true, TakesFile: true, Usage: "judge only the files that match `GLOB`"},
		&cli.BoolFlag{Name: "reuse", Local: true, Usage: "run only the tests that a change can affect; overrides coverage.reuse"},
		&cli.BoolFlag{Name: "progress", Local: true, Usage: "with reuse, say why each package's tests run"},
		&cli.BoolFlag{Name: "per-test", Local: true, Usage: "also run each test alone, and record what it reaches"},
		&cli.StringFlag{Name: "tests-for", Local: true, Usage: "judge nothing, and print the go test commands that reach `FILE:LINE`"},
		tagsFlag(), noCacheFlag())
}

func percentage(n float64) error {
	if !verdict.IsPercent(n) {
		return errors.New("want a percentage from 0 to 100")
	}
	return nil
}

func parseCoverage(cmd *cli.Command, req *engine.Request) {
	task := engine.Coverage{Filter: filter(cmd), Out: cmd.String("out"), Shard: optional(cmd, "shard"), Thresholds: map[verdict.Metric]float64{}}
	task.Timings, task.Base, task.TestsFor = optional(cmd, "timings"), optional(cmd, "base"), optional(cmd, "tests-for")
	task.PerTest, task.Explain = cmd.Bool("per-test"), cmd.Bool("progress")
	if cmd.IsSet("reuse") {
		task.Reuse = new(cmd.Bool("reuse"))
	} else if !cmd.IsSet("exec") && !cmd.IsSet("from") && cmd.Bool("watch") {
		task.Reuse = new(true)
	}
	if cmd.IsSet("file") {
		task.Files = cmd.StringSlice("file")
	}
	for _, m := range verdict.Metrics {
		if cmd.IsSet(m.String()) {
			task.Thresholds[m] = cmd.Float(m.String())
		}
	}
	task.Outputs, _ = report.ParseOutputs(cmd.StringSlice("format"), render.Names) // the gate has checked them
	req.Patterns, task.Data = coverageData(cmd)
	req.Task = task
}

// coverageData reads the packages, and the flags that say where coverage comes from.
func coverageData(cmd *cli.Command) (packages []string, data engine.CoverageData) {
	data = engine.CoverageData{Exec: optional(cmd, "exec"), Output: os.Stderr}
	if cmd.IsSet("from") {
		data.From = cmd.StringSlice("from")
	}
	packages, data.TestFlags = splitArgs(cmd)
	return packages, data
}
