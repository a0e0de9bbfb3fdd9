package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts"
	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/tags"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// openProject reads all of the project. It does so in a job of its own, so that
// its problems are those of the checks that need it, and only theirs.
func (r *releaseRun) openProject() (contracts.Request, error) {
	j := newJob(r.Request, "")
	req, err := j.contractsRequest()
	if problems := j.report.Err(); problems != nil {
		err = problems
	}
	r.report.Summary.UncheckedModules = j.report.Summary.UncheckedModules
	return req, err
}

// modules gives those that are being released. A tag versions one module, so that
// is the one around the working directory, unless there is none or all are asked for.
func (r *releaseRun) modules() ([]*source.Module, error) {
	req, err := r.project()
	if err != nil {
		return nil, err
	}
	all := req.Set.Modules()
	if len(all) == 0 {
		return nil, fmt.Errorf("there is no Go module with a package in %s", r.set.Root)
	}

	around := r.around(all)
	if around == nil || r.AllModules {
		return all, nil
	}

	unchecked := &r.report.Summary.UncheckedModules
	for _, m := range all {
		if rel := source.Rel(r.set.Root, m.Dir); m != around && !slices.Contains(*unchecked, rel) {
			*unchecked = append(*unchecked, rel)
		}
	}
	return []*source.Module{around}, nil
}

// around sorts the modules, and gives the innermost that holds the working directory, or nil.
func (r *releaseRun) around(modules []*source.Module) (around *source.Module) {
	slices.SortFunc(modules, func(a, b *source.Module) int { return strings.Compare(a.Dir, b.Dir) })
	for _, m := range modules {
		if source.Within(m.Dir, r.report.Dir) {
			around = m
		}
	}
	return around
}

// contract is `contracts --check --since` the last tag.
func (r *releaseRun) contract(ctx context.Context) (release.Result, error) {
	req, err := r.project()
	if err != nil {
		return release.Result{}, err
	}
	req.Unclassified = r.Unclassified
	req.Since, err = r.lastTag(ctx, req.Set)
	if err != nil {
		return release.Result{}, err
	}

	checked, err := contracts.Check(ctx, req)
	result := release.Result{Warnings: checked.Warnings}
	for _, f := range checked.Changes {
		f.Remedy = "if this is intended, run `" + r.acceptCommand(nil) + "` and commit the snapshot"
		result.Findings = append(result.Findings, f)
	}
	if err != nil {
		return result, err
	}

	if checked.Since == nil {
		result.Detail = spelling.Count(len(checked.Contracts), "contract") + "; no earlier tag, so any version will do"
		return result, nil
	}
	err = r.checkBump(&result, checked.Since, req.Options)
	return result, err
}

// lastTag gives "" before the first release.
func (r *releaseRun) lastTag(ctx context.Context, set *source.Set) (string, error) {
	var modulePath string
	if m := r.around(set.Modules()); m != nil && m.Dir == set.Root {
		modulePath = m.Path
	} else if r.Version != "" && len(set.Modules()) > 0 {
		return "", errors.New("the snapshots are those of the whole workspace, so they cannot check the version of a module below its root: " +
			"give the module its own, by running qualitygate in its directory with GOWORK=off")
	}

	if r.Since != "" {
		return r.Since, nil
	}
	history, err := tags.Read(ctx, set.Root, modulePath)
	if err != nil {
		return "", err
	}
	return history.Last(r.Version)
}

// checkBump checks --version and the changelog against what has changed.
func (r *releaseRun) checkBump(result *release.Result, since *contracts.Since, opts contracts.Options) error {
	r.data.Contract = new(*since)
	r.data.Contract.Changes = relativeChanges(r.set.Root, since.Changes)
	result.Detail = fmt.Sprintf("%s since %s", countChanges(since.Changes), since.Ref)
	result.Notes = append(result.Notes, bumpAdvice(since))
	if since.ChangelogStale {
		result.Add(finding.Place{File: filepath.Join(r.set.Root, opts.Changelog)}, "changelog",
			"contracts have changed since "+since.Ref+", and the changelog has not", "describe the changes")
	}

	allowed, err := since.Allows(r.Version)
	if err != nil || allowed {
		return err
	}

	f := finding.Finding{Place: finding.Place{File: filepath.Join(r.set.Root, "go.mod")}, Metric: "bump", Remedy: "tag " + since.Least() + ", or take the changes back",
		Message: fmt.Sprintf("%s is too small a step from %s: with %s, the least is %s", r.Version, since.Version, countChanges(since.Changes), since.Least())}
	decisive := change.Compatible
	if slices.ContainsFunc(since.Changes, func(c finding.Finding) bool { return c.Change == change.Breaking }) {
		decisive = change.Breaking
	}
	for _, c := range since.Changes {
		if c.Change == decisive {
			f.Related = append(f.Related, finding.Related{Place: c.Place, Message: c.Change + ": " + c.Message})
		}
	}
	result.Findings = append(result.Findings, f)
	return nil
}
