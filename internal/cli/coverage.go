package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/coverage/measure"
	"github.com/qualitygate/qualitygate/internal/coverage/merge"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/render"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
	"github.com/qualitygate/qualitygate/internal/sys/heap"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// mergeMemory lets a merge run in the smallest job that a CI service has.
const mergeMemory = 150 << 20

func coverageCommand() *cli.Command {
	g := gate{name: "coverage", formats: render.Names, check: checkCoverage}
	return &cli.Command{
		Name:      "coverage",
		Usage:     "measure or merge the coverage of lines, branches, functions and statements",
		UsageText: "qualitygate coverage [flags] [packages] [-- go test flags]",
		Description: `Runs the tests of the packages, by default ./..., and holds their coverage of
all source against four thresholds, each 100 by default. Programs that the tests
build and run count too. It exits with 0 for a pass, 1 if a threshold is missed
or a test fails, and 2 if something could not be checked.

Examples:
  qualitygate coverage                            run the tests, and gate
  qualitygate coverage --branches 90 -- -race     a lower threshold, and a flag for go test
  qualitygate coverage --since origin/main        hold only the changed code to the thresholds
  qualitygate coverage --format html=cover.html   also write a page to browse
  qualitygate coverage --exec 'make e2e'          measure what a script builds and runs
  qualitygate coverage --shard 2/4 --out 2.json   one share of a CI matrix
  qualitygate coverage --from '*.json'            merge saved data or Go's profiles, and gate`,
		Flags:  g.flags(append(coverageFlags(), pastFlags()...)...),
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
		tagsFlag(), noCacheFlag())
}

func percentage(n float64) error {
	if !verdict.IsPercent(n) {
		return errors.New("want a percentage from 0 to 100")
	}
	return nil
}

func checkCoverage(ctx context.Context, j *job) error {
	res, err := j.coverage(ctx)
	if res == nil || j.cmd.IsSet("shard") {
		return err
	}
	res = j.past.siftGaps(res)
	j.report.Findings = res.Findings
	j.report.Warnings = append(j.report.Warnings, res.Warnings...)
	for _, shortfall := range res.Shortfalls {
		j.report.Failures = append(j.report.Failures, shortfall.String())
	}
	return err
}

// coverage gathers the data and judges it. It puts the figures and failed tests in
// the report, and leaves the gaps and shortfalls to the caller. An error may come
// with a result.
func (j *job) coverage(ctx context.Context) (*verdict.Result, error) {
	packages, req, err := coverageRequest(j.cmd)
	if err != nil {
		return nil, err
	}
	if j.cmd.IsSet("from") {
		heap.Confine(mergeMemory)
	}
	s, options, err := j.coverageScope(packages)
	if err == nil {
		err = j.openPast(ctx)
	}
	if err != nil {
		return nil, err
	}
	s.NoCache = j.cmd.Bool("no-cache")
	data, err := j.coverageData(ctx, s, req)
	if data == nil {
		return nil, err
	}
	// What could not be checked must not come back as a pass in a later merge.
	if out := j.cmd.String("out"); out != "" && err == nil && j.report.Problems == nil {
		err = atomicfile.Write(out, data.Encode())
	}
	res, empty := verdict.Check(s, data, options)
	render.Summarize(j.report, s, res)
	j.report.Failures = append(j.report.Failures, data.Failures()...)
	if j.cmd.IsSet("shard") {
		j.report.Verdict = fmt.Sprintf("shard %s, not held to the thresholds: %s", j.cmd.String("shard"), j.report.Verdict)
	}
	return res, errors.Join(err, empty)
}

// coverageRequest reads the command line.
func coverageRequest(cmd *cli.Command) (packages []string, req measure.Request, err error) {
	packages, testFlags := splitArgs(cmd)
	req = measure.Request{Flags: append(scope.Tags(cmd.String("tags")), scope.ParseFlags(testFlags)...), Exec: cmd.String("exec"), Output: os.Stderr}
	ways := slices.DeleteFunc([]string{"from", "exec", "shard"}, func(flag string) bool { return !cmd.IsSet(flag) })
	switch {
	case len(ways) > 1:
		err = fmt.Errorf("--%s and --%s cannot be used together: save each run with --out, and merge them with --from", ways[0], ways[1])
	case testFlags != nil && (cmd.IsSet("from") || cmd.IsSet("exec")):
		err = fmt.Errorf("%s is for go test, which --%s does not run", testFlags[0], ways[0])
	case cmd.IsSet("exec") && strings.TrimSpace(req.Exec) == "":
		err = errors.New("--exec: the command is empty")
	case cmd.IsSet("shard"):
		req.Shard, err = parseShard(cmd.String("shard"), cmd.String("out"))
	}
	return packages, req, err
}

func parseShard(text, out string) (shard record.Shard, err error) {
	index, count, _ := strings.Cut(text, "/")
	shard.Index, _ = strconv.Atoi(index)
	shard.Count, _ = strconv.Atoi(count)
	switch {
	case !shard.Valid():
		err = fmt.Errorf("--shard %s: want I/N, where I is from 1 to N and N is at most %d", text, record.MaxShards)
	case out == "":
		err = errors.New("--shard needs --out FILE, since only the merge of all shards is held to the thresholds")
	}
	return shard, err
}

// coverageScope reads the packages, and the options of each by the path of its config.
func (j *job) coverageScope(packages []string) (*scope.Scope, map[string]verdict.Options, error) {
	if err := j.open(packages); err != nil {
		return nil, nil, err
	}
	options := map[string]verdict.Options{}
	for _, module := range j.set.Modules() {
		cfg, err := j.configAt(module.Config)
		if err != nil {
			return nil, nil, err
		}
		opts := verdict.Options(config.Get[coverage.Options](cfg, "coverage"))
		for _, m := range verdict.Metrics {
			if j.cmd.IsSet(m.String()) {
				*opts.Threshold(m) = j.cmd.Float(m.String())
			}
		}
		options[module.Config] = opts
	}
	warnings, err := verdict.CheckGlobs(j.set, options)
	j.report.Warnings = append(j.report.Warnings, warnings...)
	if err != nil {
		return nil, nil, err
	}
	s, err := scope.New(j.set, func(m *source.Module) []string { return options[m.Config].Exclude })
	return s, options, err
}

// coverageData measures or merges. Data that it gives has every file of the scope.
func (j *job) coverageData(ctx context.Context, s *scope.Scope, req measure.Request) (*record.Data, error) {
	if !j.cmd.IsSet("from") {
		req.Progress = j.progress
		res, err := measure.Run(ctx, s, req)
		j.report.Warnings = append(j.report.Warnings, res.Warnings...)
		return res.Data, err
	}
	res, err := merge.Read(ctx, s, merge.Request{Paths: j.cmd.StringSlice("from"), Flags: req.Flags, Progress: j.progress})
	if err == nil {
		err = s.Complete(ctx, res.Data, req.Flags)
	}
	if err != nil {
		return nil, err
	}
	if res.Skipped > 0 {
		j.report.Notes = append(j.report.Notes, "skipped "+spelling.Count(res.Skipped, "block")+" of other packages")
	}
	return res.Data, res.Data.MissingShards()
}
