package cli

import (
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/tags"
)

func releaseCommand() *cli.Command {
	g := gate{parse: parseRelease}
	return &cli.Command{
		Name:  "release",
		Usage: "tell whether this commit is safe to tag",
		Description: `It runs these checks, and ends with a table of their outcomes:

  sanitize     credentials, private keys, private addresses, personal paths, forbidden terms
  docs         links, images, anchors and front matter in Markdown, and Go doc links
  pack         the module zip: what ships, and whether it installs
  audit        known vulnerabilities that production code reaches
  contract     the snapshots, and the version bump since the last tag
  downstream   modules that depend on this one (opt-in)
  alerts       GitHub's open security alerts (opt-in)

It exits with 0 for a pass, 1 for findings, and 2 if a check could not run.

Examples:
  qualitygate release --version v1.4.0          everything, for this tag
  qualitygate release --skip audit              without the vulnerability database
  qualitygate release --only docs,credentials   links and secrets; quick enough for every commit
  qualitygate release --only downstream --package example.com/app`,
		Flags:  g.flags(releaseFlags()...),
		Action: g.action,
	}
}

func releaseFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "only", Local: true, Usage: "run only these `CHECKS`, comma-separated; credentials is a part of sanitize"},
		&cli.StringSliceFlag{Name: "skip", Local: true, Usage: "leave out these `CHECKS`"},
		&cli.StringFlag{Name: "version", Local: true, Usage: "the `VERSION` to be tagged, such as v1.4.0", Validator: func(version string) error {
			if !tags.Valid(version) {
				return errors.New("want vMAJOR.MINOR.PATCH, with an optional -PRERELEASE")
			}
			return nil
		}},
		&cli.StringFlag{Name: "since", Local: true, Usage: "contract: compare with the git `REF` instead of the last tag"},
		unclassifiedFlag(),
		&cli.StringFlag{Name: "db", Local: true, Usage: "audit: the `URL` of the vulnerability database",
			Validator: func(db string) error { return release.Audit{DB: db}.Validate() }},
		&cli.StringFlag{Name: "tags", Local: true, Usage: "audit: build with these comma-separated `TAGS`"},
		&cli.StringSliceFlag{Name: "package", Local: true, Usage: "downstream: test this `MODULE`, MODULE@VERSION or ./DIR instead of the config's"},
		&cli.IntFlag{Name: "limit", Local: true, Usage: "downstream: test only the first `N` dependents", Validator: positive, HideDefault: true},
		&cli.BoolFlag{Name: "discover-only", Local: true, Usage: "downstream: list the dependents, and check nothing"},
		&cli.BoolFlag{Name: "keep-temp", Local: true, Usage: "downstream: keep each dependent's temporary project"},
	}
}

func parseRelease(cmd *cli.Command, req *engine.Request) {
	req.Patterns = cmd.Args().Slice()
	req.Task = engine.Release{
		Only: list(cmd, "only"), Skip: list(cmd, "skip"), Version: cmd.String("version"), Since: cmd.String("since"), DB: cmd.String("db"),
		Packages: cmd.StringSlice("package"), Limit: cmd.Int("limit"), DiscoverOnly: cmd.Bool("discover-only"), KeepTemp: cmd.Bool("keep-temp"),
		Unclassified: cmd.String("unclassified"),
	}
}
