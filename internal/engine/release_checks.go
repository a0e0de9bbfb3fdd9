package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/alerts"
	"github.com/qualitygate/qualitygate/internal/release/audit"
	"github.com/qualitygate/qualitygate/internal/release/doclinks"
	"github.com/qualitygate/qualitygate/internal/release/downstream"
	"github.com/qualitygate/qualitygate/internal/release/pack"
	"github.com/qualitygate/qualitygate/internal/release/sanitize"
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
		return len(r.opts.Downstream.Modules) > 0 || r.opts.Downstream.Discover != "" || len(r.Packages) > 0
	}},
	{name: "alerts", run: (*releaseRun).alerts, optIn: "set release.alerts.enabled", enabled: func(r *releaseRun) bool { return r.opts.Alerts.Enabled }},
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
	result, archives, err := pack.Check(ctx, r.tree, modules, r.Version)
	r.data.Pack = archives
	result.Findings = r.without(r.opts.Pack.Exclude, result.Findings)
	return result, err
}

func (r *releaseRun) audit(ctx context.Context) (release.Result, error) {
	modules, err := r.modules()
	if err != nil {
		return release.Result{}, err
	}
	opts := r.opts.Audit
	opts.DB = cmp.Or(r.DB, opts.DB, release.DefaultOptions().Audit.DB)
	return audit.Check(ctx, modules, opts, r.Tags)
}

func (r *releaseRun) alerts(ctx context.Context) (release.Result, error) {
	opts := r.opts.Alerts
	if opts.Kinds == nil { // the key is there, with no value
		opts.Kinds = release.DefaultOptions().Alerts.Kinds
	}
	result, open, err := alerts.Check(ctx, r.tree, opts)
	r.data.Alerts = open
	return result, err
}

func (r *releaseRun) downstream(ctx context.Context) (release.Result, error) {
	modules, err := r.modules()
	if err != nil {
		return release.Result{}, err
	}
	req := downstream.Request{Downstream: r.opts.Downstream, Released: modules, Base: r.set.Base(),
		Version: r.Version, KeepTemp: r.KeepTemp, Progress: r.Progress}
	req.Limit = cmp.Or(r.Limit, req.Limit)
	if len(r.Packages) > 0 {
		req.Modules, req.Discover, req.Base = nil, "", r.report.Dir
		for _, name := range r.Packages {
			req.Modules = append(req.Modules, release.Dependent(name))
		}
	}
	if r.DiscoverOnly {
		return r.discover(ctx, req)
	}

	result, outcomes, err := downstream.Check(ctx, req)
	r.data.Downstream = outcomes
	return result, err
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
	for _, d := range dependents {
		r.data.Downstream = append(r.data.Downstream, downstream.Outcome{Module: string(d), Status: string(checkSkipped)})
	}
	detail := fmt.Sprintf("by --discover-only: %d of %s", len(dependents), spelling.Count(len(dependents)+left, "dependent"))
	return release.Result{Skipped: true, Detail: detail}, nil
}
