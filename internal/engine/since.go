package engine

import (
	"context"
	"errors"
	"fmt"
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

// dropOlder takes out of the report what the merge base had too. That leaves
// what the change caused, in whichever file it shows.
func (p *filter) dropOlder(ctx context.Context, tally *baseline.Tally, req lint.Request, rules Rules) error {
	r := p.report
	if err := p.lendConfigs(); err != nil {
		return err
	}
	if !slices.ContainsFunc(r.Findings, needsTypes) {
		req.Skip = append(slices.Clip(req.Skip), rule.Vet, rule.Staticcheck)
	}
	older, problems := p.checkBefore(ctx, req, rules, tally.Dirs(p.entries))
	all := len(r.Findings)
	r.Findings = tally.Sift(baseline.Union(p.change.Follow(older), p.entries))
	if n := all - len(r.Findings); n > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("not shown: %s that %s had too", spelling.Count(n, "finding"), p.change.Ref))
	}
	if len(problems) > 0 && len(r.Findings) > 0 {
		// Its paths are those of the copy, which will be gone.
		first := strings.ReplaceAll(problems[0].Error(), p.change.Before(r.Root), r.Root)
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s could not be checked in full, so some findings may be older than the change:\n%s", p.change.Ref, first))
	}
	return nil
}

func needsTypes(f finding.Finding) bool {
	r, _ := rule.Lookup(f.Rule)
	return r.Group != rule.Gate
}

// lendConfigs has the merge base judged by today's config where it has no usable
// one of its own, so that bringing in a config causes no finding.
func (p *filter) lendConfigs() error {
	var err error
	for _, m := range p.set.Modules() {
		if m.Config == "" || p.Config != "" {
			continue
		}
		if _, unusable := p.configAt(p.change.Before(m.Config)); unusable != nil {
			err = errors.Join(err, p.change.Lend(m.Config))
		}
	}
	return err
}

// checkBefore runs the request on what some packages were at the merge base. The
// entries' directories are those of the work tree.
func (p *filter) checkBefore(ctx context.Context, req lint.Request, rules Rules, dirs map[string]bool) ([]baseline.Entry, []finding.Problem) {
	open := p.sourceRequest(p.change.Origins(dirs))
	if len(open.Patterns) == 0 {
		return nil, nil
	}
	open.Dir, open.Work = p.change.Before(p.set.Dir), p.change.Work()
	var err error
	if req.Set, err = source.Open(open); req.Set != nil {
		req.Configs, err = rules.configs(req.Set)
	}
	if err != nil {
		return nil, finding.Problems(err)
	}
	var r report.Report
	lint.Check(ctx, req, &r)
	r.Finish()
	entries := baseline.Take(req.Set, r.Findings).Entries
	for i := range entries {
		entries[i].Dir = p.change.After(entries[i].Dir)
	}
	return entries, r.Problems
}
