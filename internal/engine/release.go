package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/contracts"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/pack"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// credentials selects the part of sanitize that finds credentials and private keys.
const credentials = "credentials"

// Release is the release gate.
type Release struct {
	// Only and Skip name checks.
	Only, Skip []string
	// Version is the one to be tagged, and Since a git ref that stands in for the last tag.
	Version, Since string
	// Unclassified, if set, is what unclassified changes of a contract count as.
	Unclassified string
	// DB is the URL of the vulnerability database.
	DB string

	// Packages are the dependents to test instead of the config's, and Limit caps their number.
	Packages []string
	Limit    int
	// DiscoverOnly lists the dependents, and KeepTemp keeps their temporary projects.
	DiscoverOnly, KeepTemp bool
}

func (Release) name() string { return "release" }

// A releaseRun is a job with what its checks share.
type releaseRun struct {
	*job
	Release
	opts    release.Options
	data    releaseJSON
	tree    *tree.Tree
	project func() (contracts.Request, error)
	// excluded has the files that a glob kept from some check.
	excluded map[string]bool
}

func (t Release) run(ctx context.Context, j *job) error {
	r := &releaseRun{job: j, Release: t, excluded: map[string]bool{}}
	r.project = sync.OnceValues(r.openProject)
	if err := r.prepare(ctx); err != nil {
		return err
	}

	var rows []releaseRow
	for _, c := range releaseChecks {
		row := releaseRow{Name: c.name, Status: checkSkipped, Detail: r.whySkipped(c)}
		if row.Detail == "" {
			j.Progress.Set("%s", c.name)
			result, err := c.run(r, ctx)
			row = r.record(c.name, result, err)
		}
		rows = append(rows, row)
	}

	j.report.Summary.Excluded = len(r.excluded)
	r.conclude(rows)
	return nil
}

// prepare reads the flags and the config, and lists the files.
func (r *releaseRun) prepare(ctx context.Context) (err error) {
	valid := []string{credentials}
	for _, c := range releaseChecks {
		valid = append(valid, c.name)
	}
	if len(r.Patterns) > 0 {
		return fmt.Errorf("release takes no argument, and got %q: choose checks with --only, and name the tag with --version", r.Patterns[0])
	}
	if err := rule.Check("only", r.Only, valid); err != nil {
		return err
	}
	if err := rule.Check("skip", r.Skip, valid); err != nil {
		return err
	}

	if err := r.locate(); err != nil {
		return err
	}
	r.opts = config.Get[release.Options](r.config, "release")
	if r.DiscoverOnly {
		r.Only = []string{"downstream"}
	}
	if !slices.ContainsFunc(releaseChecks, func(c releaseCheck) bool { return r.whySkipped(c) == "" }) {
		return errors.New("--only, --skip and the config's release.skip leave no check to run")
	}
	r.tree, err = tree.Open(ctx, r.set.Root)
	return err
}

// whySkipped gives "" for a check that is to run.
func (r *releaseRun) whySkipped(c releaseCheck) string {
	reason := r.whyNot(c.name)
	switch {
	case c.name == "sanitize" && r.wantsCredentials():
		return ""
	case reason == "" && c.enabled != nil && !c.enabled(r) && !slices.Contains(r.Only, c.name):
		return "opt-in: " + c.optIn
	}
	return reason
}

// whyNot says what leaves out a check that goes by any of the names.
func (r *releaseRun) whyNot(names ...string) string {
	in := func(list []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(list, name) })
	}
	switch {
	case in(r.Skip):
		return "by --skip"
	case len(r.Only) > 0 && !in(r.Only):
		return "by --only"
	case len(r.Only) == 0 && in(r.opts.Skip):
		return "by release.skip"
	}
	return ""
}

func (r *releaseRun) wantsCredentials() bool { return r.whyNot("sanitize", credentials) == "" }

// files gives the project's files that neither release.exclude nor the globs under key match.
func (r *releaseRun) files(key string, own []string) []tree.File {
	r.warnUnmatched(key, own)
	return slices.DeleteFunc(slices.Clone(r.tree.Files), func(f tree.File) bool { return r.excludes(r.opts.Exclude, f.Abs) || r.excludes(own, f.Abs) })
}

func (r *releaseRun) excludes(patterns []string, file string) bool {
	if len(patterns) == 0 || !glob.Any(patterns, source.Rel(r.set.Base(), file)) {
		return false
	}
	r.excluded[file] = true
	return true
}

// without drops the findings of which every place is in a file that the patterns match.
func (r *releaseRun) without(patterns []string, findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		elsewhere := slices.ContainsFunc(f.Related, func(other finding.Related) bool { return !r.excludes(patterns, other.File) })
		return !pack.Fatal(f) && !elsewhere && r.excludes(patterns, f.File)
	})
}

func (r *releaseRun) warnUnmatched(key string, patterns []string) {
	if len(patterns) == 0 {
		return
	}
	var rels []string
	for _, f := range r.tree.All {
		rels = append(rels, source.Rel(r.set.Base(), f.Abs))
	}
	for _, pattern := range glob.Unmatched(patterns, rels) {
		r.report.Warnings = append(r.report.Warnings, fmt.Sprintf("%s: %q matches no file%s", key, pattern, glob.Hint(pattern, rels)))
	}
}
