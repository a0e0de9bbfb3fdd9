package cli

import (
	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/engine"
)

func contractsCommand() *cli.Command {
	g := gate{parse: parseContracts}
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
			unclassifiedFlag(),
			noCacheFlag(),
		),
		Action: g.action,
	}
}

func parseContracts(cmd *cli.Command, req *engine.Request) {
	req.Task = engine.Contracts{Names: cmd.Args().Slice(), Check: cmd.Bool("check"), Update: cmd.Bool("update"), Since: optional(cmd, "since"),
		Unclassified: cmd.String("unclassified")}
}

func unclassifiedFlag() cli.Flag {
	return &cli.StringFlag{Name: "unclassified", Local: true, Usage: "count the unclassified changes of contracts as `CLASS`: breaking, compatible or patch",
		Validator: change.CheckClass}
}
