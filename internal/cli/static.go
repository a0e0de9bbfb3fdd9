package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

func staticCommand() *cli.Command {
	g := gate{name: "static", check: checkStatic}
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
  qualitygate --only gate ./...              the five gate rules; needs no types, so it is fast
  qualitygate --skip doccover,SA1019 ./api   leave rules out
  qualitygate --since origin/main            only what this branch has caused
  qualitygate --format json=gate.json        text on the screen, and JSON in a file
  go vet -vettool=$(which qualitygate) ./...   the same findings through go vet`,
		Flags: append(g.flags(slices.Concat(staticFlags(), pastFlags(), fixFlags())...), &cli.BoolFlag{Name: "version", Local: true, Usage: "print the version"}),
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

func staticFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringSliceFlag{Name: "only", Local: true, Usage: "run only these `RULES` or groups (gate, vet, staticcheck), comma-separated"},
		&cli.StringSliceFlag{Name: "skip", Local: true, Usage: "leave out these `RULES` or groups"},
	}
	defaults := config.Default()
	for _, r := range rule.Rules() {
		for _, f := range r.Flags {
			flags = append(flags, &cli.IntFlag{Name: f.Name, Local: true, Usage: f.Usage, Value: config.Get[int](defaults, r.Name+"."+f.Key), Validator: positive})
		}
	}
	return append(flags, tagsFlag(), noCacheFlag())
}

func checkStatic(ctx context.Context, j *job) error {
	if j.cmd.Bool("fix") && j.cmd.Bool("diff") {
		return errors.New("--fix applies the fixes and --diff only shows them: give one of the two")
	}
	err := j.judgeStatic(ctx)
	switch {
	case err != nil:
		return err
	case j.cmd.Bool("diff"):
		j.previewFixes()
	case j.cmd.Bool("fix"):
		return j.applyFixes(ctx)
	}
	return nil
}

// judgeStatic runs the rules, and leaves in the report what is new or worse.
func (j *job) judgeStatic(ctx context.Context) error {
	req, err := j.staticRequest(j.cmd.Args().Slice())
	if err != nil {
		return err
	}
	if err := j.openPast(ctx); err != nil {
		return err
	}
	defer j.closePast()
	ran, past := lint.Check(ctx, req, j.report), j.past
	if len(past.entries) == 0 && past.change == nil {
		return nil
	}
	tally := baseline.Take(j.set, j.report.Findings)
	past.sift(tally, req.Scope(j.cmd.Args().Slice(), ran))
	if past.change == nil || len(j.report.Findings) == 0 {
		return nil
	}
	return past.siftOlder(ctx, tally, req)
}

// staticRequest reads the flags, the packages and the configs.
func (j *job) staticRequest(packages []string) (lint.Request, error) {
	req := lint.Request{Only: list(j.cmd, "only"), Skip: list(j.cmd, "skip"), Tags: j.cmd.String("tags"), NoCache: j.cmd.Bool("no-cache"), Progress: j.progress}
	valid := rule.Selectors()
	if err := errors.Join(rule.Check("only", req.Only, valid), rule.Check("skip", req.Skip, valid)); err != nil {
		return req, err
	}
	if j.cmd.IsSet("only") && len(req.Only) == 0 {
		return req, errors.New("--only names no rule")
	}
	if err := j.open(packages); err != nil {
		return req, mistypedCommand(j.cmd, err)
	}
	var err error
	req.Set = j.set
	req.Configs, err = j.staticConfigs(j.set)
	if err == nil && req.Idle() {
		err = errors.New("--only, --skip and the config's skip leave no rule to run")
	}
	return req, err
}

// mistypedCommand adds to the error for a first argument that is nearly a command.
func mistypedCommand(cmd *cli.Command, err error) error {
	var names []string
	for _, c := range cmd.VisibleCommands() {
		names = append(names, c.Name)
	}
	if name, near := spelling.Nearest(cmd.Args().First(), names); near && !strings.ContainsAny(cmd.Args().First(), "./") {
		return fmt.Errorf("%w; did you mean the command %q?", err, name)
	}
	return err
}

// staticConfigs reads the configs of a set, and lets the flags override them.
func (j *job) staticConfigs(set *source.Set) (map[string]*config.Config, error) {
	configs, err := lint.Configs(set)
	for _, cfg := range configs {
		for _, r := range rule.Rules() {
			for _, f := range r.Flags {
				if j.cmd.IsSet(f.Name) {
					cfg.Field(r.Name + "." + f.Key).SetInt(int64(j.cmd.Int(f.Name)))
				}
			}
		}
	}
	return configs, err
}

func positive(n int) error {
	if n < 1 {
		return errors.New("the least value is 1")
	}
	return nil
}
