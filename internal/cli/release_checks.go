package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/doclinks"
	"github.com/qualitygate/qualitygate/internal/release/sanitize"
)

// A releaseCheck is one row of the table, and the rule of the same name.
type releaseCheck struct {
	name string
	run  func(*releaseRun, context.Context) (release.Result, error)
	// enabled is set for a check that is off until the user does what optIn says.
	enabled func(*releaseRun) bool
	optIn   string
}

var releaseChecks = []releaseCheck{
	{name: "sanitize", run: (*releaseRun).sanitize},
	{name: "docs", run: (*releaseRun).docs},
}

func releaseFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "only", Local: true, Usage: "run only these `CHECKS`, comma-separated; credentials is a part of sanitize"},
		&cli.StringSliceFlag{Name: "skip", Local: true, Usage: "leave out these `CHECKS`"},
	}
}

func (r *releaseRun) sanitize(ctx context.Context) (release.Result, error) {
	parts := sanitize.Parts{Credentials: r.wantsCredentials(), Rest: r.whyNot("sanitize") == ""}
	return r.scanner.Check(ctx, r.tree, r.files("release.sanitize.exclude", r.opts.Sanitize.Exclude), parts)
}

func (r *releaseRun) docs(ctx context.Context) (release.Result, error) {
	return doclinks.Check(ctx, r.tree, r.files("release.docs.exclude", r.opts.Docs.Exclude), r.opts.Docs, r.set.Base())
}
