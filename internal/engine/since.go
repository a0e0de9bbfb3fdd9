package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// filterSince drops the findings that the merge base had too. That leaves what
// the change caused, in whichever file it shows.
func (p *filter) filterSince(ctx context.Context, tally *baseline.Tally, req lint.Request) error {
	r := p.report
	if len(r.Findings) == 0 {
		return nil
	}
	if err := p.copyConfigs(req); err != nil {
		return err
	}

	if !slices.ContainsFunc(r.Findings, needsMoreThanGateRules) {
		req.Skip = append(slices.Clip(req.Skip), rule.Vet, rule.Staticcheck, rule.Linters, rule.Formatters, rule.Custom)
	}
	base, problems := p.checkBase(ctx, req, tally.Dirs())

	// An entry that was stale at the merge base must not accept a finding that comes
	// back. So the merge base decides, except on what it could not check and on what
	// the change has added to the baseline.
	undecided := baseline.Prune(nil, p.entries, func(k baseline.Key) bool { return !p.added[k] && base.checked(k) }).Kept
	all := len(r.Findings)
	r.Findings = tally.Filter(baseline.Union(base.entries, undecided))

	stale := len(r.Findings) - len(tally.Filter(baseline.Union(base.entries, p.entries)))
	if stale > 0 {
		p.say("the baseline has entries for %s that %s did not have, so they do not count here", spelling.Count(stale, "finding"), p.change.Ref)
	}
	r.Summary.Baselined = max(all-len(tally.Filter(p.entries))-stale, 0)
	if n := all - len(r.Findings) - r.Summary.Baselined; n > 0 {
		p.say("not shown: %s that %s had too", spelling.Count(n, "finding"), p.change.Ref)
	}
	if len(problems) > 0 {
		// Its paths are those of the copy, which will be gone.
		first := strings.ReplaceAll(problems[0].Error(), p.change.BasePath(r.Root), r.Root)
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s could not be checked in full, so some findings may be older than the change:\n%s", p.change.Ref, first))
	}
	return nil
}

func needsMoreThanGateRules(f finding.Finding) bool {
	r, _ := rule.Lookup(f.Rule)
	return r.Group != rule.Gate || r.Needs != rule.Module
}

// copyConfigs has the merge base checked by today's config where it has no usable
// one of its own, so that bringing in a config causes no finding.
func (p *filter) copyConfigs(req lint.Request) error {
	for _, m := range p.set.Modules() {
		if _, err := config.Load(p.atBase(m.Config), p.baseFlags()); err == nil {
			continue
		}
		for _, path := range req.Configs[m.Config].Files {
			if p.atBase(path) == path {
				continue
			}
			if err := p.change.CopyToBase(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// atBase gives the path of a config in the copy of the merge base. One that is outside
// of the repository, or that --config names, is read where it is.
func (p *filter) atBase(path string) string {
	if path == "" || !source.Within(source.Top(p.set.Root), path) || p.Config != "" && path == p.set.Config {
		return path
	}
	return p.change.BasePath(path)
}

// baseFlags has the files that a config names read in the copy, where their paths
// then start. A name that leads out of the repository means what it does today.
func (p *filter) baseFlags() config.Flags {
	flags := p.flags
	flags.Golangci = p.atBase(flags.Golangci)
	flags.Locate = func(dir, name string) string {
		if source.Within(p.change.BasePath(source.Top(p.set.Root)), dir) {
			dir = p.change.WorkPath(dir)
		}
		return p.atBase(source.Abs(dir, name))
	}
	return flags
}

// checkBase runs the request on what some packages were at the merge base. The
// entries have the keys that their code has now.
func (p *filter) checkBase(ctx context.Context, req lint.Request, dirs map[string]bool) (survey, []finding.Problem) {
	origins := p.change.Origins(dirs)
	if len(origins) == 0 {
		return survey{checked: func(baseline.Key) bool { return true }}, nil
	}
	req, err := p.baseRequest(req, origins)
	if err != nil {
		return survey{checked: func(baseline.Key) bool { return false }}, finding.Problems(err)
	}

	var r report.Report
	ran := lint.Check(ctx, req, &r)
	r.Finish()

	entries := baseline.NewTally(req.Set, r.Findings).Entries
	for i := range entries {
		entries[i].Dir = p.change.WorkPath(entries[i].Dir)
	}
	checked := req.Scope(nil, ran).Checked()
	return survey{p.change.Follow(entries), func(k baseline.Key) bool {
		k.Dir = p.change.BasePath(k.Dir)
		broken := slices.ContainsFunc(r.Problems, func(problem finding.Problem) bool { return filepath.Dir(problem.File) == k.Dir })
		return len(r.Problems) == 0 || !broken && checked(k)
	}}, r.Problems
}

// baseRequest points a request at some directories in the copy of the merge base.
func (p *filter) baseRequest(req lint.Request, dirs []string) (lint.Request, error) {
	open := p.sourceRequest(dirs)
	open.Dir, open.Work = p.change.BasePath(p.set.Dir), p.change.GoWork()

	set, err := source.Open(open)
	if set == nil {
		return req, err
	}
	req.Set = set
	base := newJob(p.Request, p.report.Gate)
	base.flags = p.baseFlags()
	req.Configs, err = base.configsOf(set)
	return req, err
}
