package static

import (
	"github.com/qualitygate/qualitygate/internal/baseline"
	"github.com/qualitygate/qualitygate/internal/catalog"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Scope tells a baseline what a run of the request, on these patterns, has checked.
func (req Request) Scope(patterns []string, ran Ran) baseline.Scope {
	return baseline.Scope{
		Set: req.Set, Patterns: patterns,
		Runs: func(k baseline.Key, m *source.Module) bool {
			rule, _ := catalog.Lookup(k.Rule)
			// A directive is judged with the rule that it names, which its entry does not say.
			return req.runs(rule, m) && (k.Rule != catalog.Suppression || len(req.Only)+len(req.Skip) == 0)
		},
		Ran: func(k baseline.Key, f *source.File) bool {
			if k.Rule == catalog.Suppression {
				return f.Constraint() == nil
			}
			return ran(k.Rule, f)
		},
	}
}
