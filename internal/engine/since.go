package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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
func (p *filter) filterSince(ctx context.Context, tally *baseline.Tally, req lint.Request, rules Rules) error {
	r := p.report
	if len(r.Findings) == 0 {
		return nil
	}
	if err := p.copyConfigs(); err != nil {
		return err
	}

	if !slices.ContainsFunc(r.Findings, needsMoreThanGateRules) {
		req.Skip = append(slices.Clip(req.Skip), rule.Vet, rule.Staticcheck, rule.Linters, rule.Formatters)
	}
	base, problems := p.checkBase(ctx, req, rules, tally.Dirs())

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
	return r.Group != rule.Gate
}

// copyConfigs has the merge base checked by today's config where it has no usable
// one of its own, so that bringing in a config causes no finding.
func (p *filter) copyConfigs() error {
	for _, m := range p.set.Modules() {
		if m.Config == "" || p.Config != "" {
			continue
		}
		if _, err := p.configAt(p.change.BasePath(m.Config)); err == nil {
			continue
		}
		if err := p.change.CopyToBase(m.Config); err != nil {
			return err
		}
	}
	return nil
}

// checkBase runs the request on what some packages were at the merge base. The
// entries have the keys that their code has now.
func (p *filter) checkBase(ctx context.Context, req lint.Request, rules Rules, dirs map[string]bool) (survey, []finding.Problem) {
	origins := p.change.Origins(dirs)
	if len(origins) == 0 {
		return survey{checked: func(baseline.Key) bool { return true }}, nil
	}
	req, err := p.baseRequest(req, rules, origins)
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
func (p *filter) baseRequest(req lint.Request, rules Rules, dirs []string) (lint.Request, error) {
	open := p.sourceRequest(dirs)
	open.Dir, open.Work = p.change.BasePath(p.set.Dir), p.change.GoWork()

	set, err := source.Open(open)
	if set == nil {
		return req, err
	}
	req.Set = set
	req.Configs, err = rules.configs(set)
	return req, err
}
