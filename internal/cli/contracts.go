package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/contracts"
	"github.com/qualitygate/qualitygate/internal/source"
)

func contractsCommand() *cli.Command {
	g := gate{name: "contracts", check: checkContracts}
	return &cli.Command{
		Name:      "contracts",
		Usage:     "compare the Go API and commands' output with their snapshots",
		UsageText: "qualitygate contracts [--check] [--since REF] [NAME...]\nqualitygate contracts --update [NAME...]",
		Description: `A contract is what others rely on: the exported Go API, which is named api, and
the output of each command under contracts.commands in the config. Snapshots of
them are committed. Any difference fails the check, and is classed as breaking,
compatible or unclassified.

Examples:
  qualitygate contracts --update         write the snapshots, or accept the changes
  qualitygate contracts                  check them
  qualitygate contracts api              check only the Go API
  qualitygate contracts --since v1.4.0   also print the changes since a tag, and the version they need`,
		Flags: g.flags(
			&cli.BoolFlag{Name: "check", Local: true, Usage: "compare, and write nothing; this is the default"},
			&cli.BoolFlag{Name: "update", Local: true, Usage: "rewrite the snapshots"},
			&cli.StringFlag{Name: "since", Local: true, Usage: "also compare with the snapshots at the git `REF`"},
			noCacheFlag(),
		),
		Action: g.action,
	}
}

func checkContracts(ctx context.Context, j *job) error {
	update, since := j.cmd.Bool("update"), j.cmd.String("since")
	switch {
	case update && (j.cmd.Bool("check") || j.cmd.IsSet("since")):
		return errors.New("--update does not go with --check or --since: run it first, and then check")
	case j.cmd.IsSet("since") && since == "":
		return errors.New("--since needs a git ref, such as the last tag")
	}
	req, err := j.contractsRequest()
	if err != nil {
		return err
	}
	req.Names, req.Since, req.NoCache = j.cmd.Args().Slice(), since, j.cmd.Bool("no-cache")
	do := contracts.Check
	if update {
		do = contracts.Update
	}
	result, err := do(ctx, req)
	outcome := contractsOutcome{result, update, j.acceptCommand()}
	outcome.fill(j.report, req.Options.Changelog)
	return err
}

// contractsRequest opens the whole project, wherever in it we are: its snapshots
// are of all of it.
func (j *job) contractsRequest() (contracts.Request, error) {
	if err := j.locate(); err != nil {
		return contracts.Request{}, err
	}
	err := j.open([]string{filepath.Join(j.set.Root, "...")})
	if _, empty := errors.AsType[source.NoMatch](err); empty {
		err = nil // there is no Go package, and there may still be commands
	}
	if err == nil && len(j.report.Problems) > 0 {
		err = errors.New("no contract was looked at, since some packages would be missing")
	}
	if err != nil {
		return contracts.Request{}, err
	}
	return contracts.Request{Set: j.set, Options: config.Get[contracts.Options](j.config, "contracts"), Progress: j.progress}, nil
}
