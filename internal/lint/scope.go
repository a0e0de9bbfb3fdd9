package lint

import (
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Scope tells a baseline what a run of the request, on these patterns, has checked.
func (req Request) Scope(patterns []string, ran Ran) baseline.Scope {
	return baseline.Scope{
		Set: req.Set, Patterns: patterns,
		Runs: func(k baseline.Key, m *source.Module) bool {
			r, _ := rule.Lookup(k.Rule)
			// A directive is checked with the rule that it names, which its entry does not say.
			return req.runs(r, m) && (r.Checks == nil || req.reportsCheck(r, k.Metric, req.Configs[m.Config])) &&
				(k.Rule != rule.Suppression || len(req.Only)+len(req.Skip) == 0)
		},
		Ran: func(k baseline.Key, f *source.File) bool {
			if k.Rule == rule.Suppression {
				return f.Constraint() == nil
			}
			return ran(k.Rule, f)
		},
	}
}
