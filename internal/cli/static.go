package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func staticCommand() *cli.Command {
	g := gate{parse: parseStatic}
	return &cli.Command{
		Name:      "qualitygate",
		Usage:     "tell whether Go code may merge and ship",
		UsageText: "qualitygate [flags] [packages]\nqualitygate COMMAND [flags]",
		Description: `Without a command, it runs the static gate on the packages, by default ./...:
doc comments, orphans, complexity, duplicates and the directory cap, with go vet
and staticcheck. It exits with 0 for a pass, 1 for findings, and 2 if something
could not be checked.

Examples:
  qualitygate ./...                          everything
  qualitygate --golangci .golangci.yml       with all that golangci-lint would run
  qualitygate --only gate ./...              the five gate rules; needs no types, so it is fast
  qualitygate --skip doccover,SA1019 ./api   leave rules out
  qualitygate --since origin/main            only what this branch has caused
  qualitygate --watch                        again after each save
  qualitygate --format json=gate.json        text on the screen, and JSON in a file
  go vet -vettool=$(which qualitygate) ./...   the same findings through go vet`,
		Flags: append(g.flags(slices.Concat(staticFlags(), filterFlags(), fixFlags())...), watchFlag(),
			&cli.BoolFlag{Name: "strict", Local: true, Usage: "also fail on the findings that the config's warn makes warnings"},
			&cli.BoolFlag{Name: "version", Local: true, Usage: "print the version"}),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			switch {
			case !cmd.Bool("version"):
				return g.action(ctx, cmd)
			case cmd.Args().Present():
				return errors.New("--version prints the version and checks nothing, so it takes no arguments")
			}
			return versionCommand().Action(ctx, cmd)
		},
	}
}

func golangciFlag() cli.Flag {
	return &cli.StringFlag{Name: "golangci", Local: true, TakesFile: true, Usage: "run the linters of the golangci-lint config `FILE`, as it configures them"}
}

func staticFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringSliceFlag{Name: "only", Local: true, Usage: "run only these `RULES` or groups (gate, vet, staticcheck, linters, formatters), comma-separated"},
		&cli.StringSliceFlag{Name: "skip", Local: true, Usage: "leave out these `RULES` or groups"},
		&cli.StringSliceFlag{Name: "enable", Local: true, Usage: "also run these `LINTERS`, which are off by default"},
		golangciFlag(),
	}
	defaults := config.Default()
	for _, r := range rule.Rules() {
		for _, f := range r.Flags {
			flags = append(flags, &cli.IntFlag{Name: f.Name, Local: true, Usage: f.Usage, Value: config.Get[int](defaults, r.Name+"."+f.Key), Validator: positive})
		}
	}
	return append(flags, tagsFlag(), noCacheFlag())
}

const allowGrowth = "allow-baseline-growth"

func filterFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "since", Local: true, Usage: "check only what has changed since the merge base with `REF`, committed or not"},
		&cli.BoolFlag{Name: allowGrowth, Local: true, Usage: "with --since, let the change add to " + baseline.Name},
		&cli.BoolFlag{Name: "no-baseline", Local: true, Usage: "also report what " + baseline.Name + " lets pass"},
		&cli.BoolFlag{Name: "fail-on-stale", Local: true, Usage: "fail if " + baseline.Name + " could be pruned"},
	}
}

func fixFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "fix", Local: true, Usage: "apply the fixes that the rules suggest, and report what is left"},
		&cli.BoolFlag{Name: "diff", Local: true, Usage: "print those fixes as a patch, in place of the findings"},
		&cli.BoolFlag{Name: "unsafe-fixes", Local: true, Usage: "with --fix or --diff, also those that drop a comment or delete statements"},
	}
}

func parseStatic(cmd *cli.Command, req *engine.Request) {
	task := engine.Static{
		Rules: rules(cmd), Filter: filter(cmd), Strict: cmd.Bool("strict"),
		Fix: cmd.Bool("fix"), Diff: cmd.Bool("diff"), UnsafeFixes: cmd.Bool("unsafe-fixes"),
	}
	for _, c := range cmd.VisibleCommands() {
		task.Commands = append(task.Commands, c.Name)
	}
	req.Patterns, req.Task = cmd.Args().Slice(), task
}

// rules reads staticFlags.
func rules(cmd *cli.Command) engine.Rules {
	rules := engine.Rules{Skip: list(cmd, "skip"), Enable: list(cmd, "enable"), Golangci: optional(cmd, "golangci"), Limits: map[string]int{}}
	if cmd.IsSet("only") {
		rules.Only = list(cmd, "only")
	}
	for _, r := range rule.Rules() {
		for _, f := range r.Flags {
			if cmd.IsSet(f.Name) {
				rules.Limits[r.Name+"."+f.Key] = cmd.Int(f.Name)
			}
		}
	}
	return rules
}

// filter reads filterFlags.
func filter(cmd *cli.Command) engine.Filter {
	return engine.Filter{Since: optional(cmd, "since"), AllowGrowth: cmd.Bool(allowGrowth), NoBaseline: cmd.Bool("no-baseline"), FailOnStale: cmd.Bool("fail-on-stale")}
}

func positive(n int) error {
	if n < 1 {
		return errors.New("the least value is 1")
	}
	return nil
}
