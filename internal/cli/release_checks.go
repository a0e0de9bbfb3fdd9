package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/alerts"
	"github.com/qualitygate/qualitygate/internal/release/audit"
	"github.com/qualitygate/qualitygate/internal/release/doclinks"
	"github.com/qualitygate/qualitygate/internal/release/downstream"
	"github.com/qualitygate/qualitygate/internal/release/pack"
	"github.com/qualitygate/qualitygate/internal/release/sanitize"
	"github.com/qualitygate/qualitygate/internal/release/tags"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/secrets"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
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
	{name: "pack", run: (*releaseRun).pack},
	{name: "audit", run: (*releaseRun).audit},
	{name: "contract", run: (*releaseRun).contract},
	{name: "downstream", run: (*releaseRun).downstream, optIn: "set release.downstream.modules", enabled: func(r *releaseRun) bool {
		return len(r.opts.Downstream.Modules) > 0 || r.opts.Downstream.Discover != "" || r.cmd.IsSet("package")
	}},
	{name: "alerts", run: (*releaseRun).alerts, optIn: "set release.alerts.enabled", enabled: func(r *releaseRun) bool { return r.opts.Alerts.Enabled }},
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
		&cli.StringFlag{Name: "db", Local: true, Usage: "audit: the `URL` of the vulnerability database",
			Validator: func(db string) error { return release.Audit{DB: db}.Validate() }},
		&cli.StringFlag{Name: "tags", Local: true, Usage: "audit: build with these comma-separated `TAGS`"},
		&cli.StringSliceFlag{Name: "package", Local: true, Usage: "downstream: test this `MODULE`, MODULE@VERSION or ./DIR instead of the config's"},
		&cli.IntFlag{Name: "limit", Local: true, Usage: "downstream: test only the first `N` dependents", Validator: positive, HideDefault: true},
		&cli.BoolFlag{Name: "discover-only", Local: true, Usage: "downstream: list the dependents, and check nothing"},
		&cli.BoolFlag{Name: "keep-temp", Local: true, Usage: "downstream: keep each dependent's temporary project"},
	}
}

func (r *releaseRun) sanitize(ctx context.Context) (release.Result, error) {
	parts := secrets.Parts{Credentials: r.wantsCredentials(), Rest: r.whyNot("sanitize") == ""}
	req := sanitize.Request{Scanner: r.scanner(), Parts: parts, Allow: r.opts.Sanitize.Allow, Config: r.set.Config}
	return sanitize.Check(ctx, r.tree, r.files("release.sanitize.exclude", r.opts.Sanitize.Exclude), req)
}

func (r *releaseRun) docs(ctx context.Context) (release.Result, error) {
	return doclinks.Check(ctx, r.tree, r.files("release.docs.exclude", r.opts.Docs.Exclude), r.opts.Docs, r.set.Base())
}

func (r *releaseRun) pack(ctx context.Context) (release.Result, error) {
	modules, err := r.modules()
	if err != nil {
		return release.Result{}, err
	}
	r.warnUnmatched("release.pack.exclude", r.opts.Pack.Exclude)
	result, err := pack.Check(ctx, r.tree, modules, r.cmd.String("version"))
	result.Findings = r.without(r.opts.Pack.Exclude, result.Findings)
	return result, err
}

func (r *releaseRun) audit(ctx context.Context) (release.Result, error) {
	modules, err := r.modules()
	if err != nil {
		return release.Result{}, err
	}
	opts := r.opts.Audit
	opts.DB = cmp.Or(r.cmd.String("db"), opts.DB, release.DefaultOptions().Audit.DB)
	return audit.Check(ctx, modules, opts, r.cmd.String("tags"))
}

func (r *releaseRun) alerts(ctx context.Context) (release.Result, error) {
	opts := r.opts.Alerts
	if opts.Kinds == nil { // the key is there, with no value
		opts.Kinds = release.DefaultOptions().Alerts.Kinds
	}
	return alerts.Check(ctx, r.tree, opts)
}

func (r *releaseRun) downstream(ctx context.Context) (release.Result, error) {
	modules, err := r.modules()
	if err != nil {
		return release.Result{}, err
	}
	req := downstream.Request{Downstream: r.opts.Downstream, Released: modules, Base: r.set.Base(),
		Version: r.cmd.String("version"), KeepTemp: r.cmd.Bool("keep-temp"), Progress: r.progress}
	req.Limit = cmp.Or(r.cmd.Int("limit"), req.Limit)
	if r.cmd.IsSet("package") {
		req.Modules, req.Discover, req.Base = nil, "", r.report.Dir
		for _, name := range r.cmd.StringSlice("package") {
			req.Modules = append(req.Modules, release.Dependent(name))
		}
	}
	if r.cmd.Bool("discover-only") {
		return r.discover(ctx, req)
	}
	return downstream.Check(ctx, req)
}

// discover puts the dependents on stdout, where a script can read them.
func (r *releaseRun) discover(ctx context.Context, req downstream.Request) (release.Result, error) {
	dependents, left, err := downstream.Dependents(ctx, req)
	if err != nil {
		return release.Result{}, err
	}
	r.report.Formats = map[string]report.Format{"text": func(out *bytes.Buffer, _ *report.Report, _ report.Style) error {
		for _, d := range dependents {
			fmt.Fprintln(out, report.Inline(r.scanner().Mask(string(d))))
		}
		return nil
	}}
	var listed []map[string]any
	for _, d := range dependents {
		listed = append(listed, map[string]any{"module": d, "status": checkSkipped})
	}
	detail := fmt.Sprintf("by --discover-only: %d of %s", len(dependents), spelling.Count(len(dependents)+left, "dependent"))
	return release.Result{Skipped: true, Data: listed, Detail: detail}, nil
}
