package bundle

import (
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/ctrlflow"
	"golang.org/x/tools/go/analysis/passes/printf"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// StockProducers gives the fact producers of vet and staticcheck, which many
// rules share. Each is shallow:
//
//   - printf, ctrlflow, purity, nilness and SA5012 describe a function by its own
//     body and those that it calls. Printf also learns from assignments, of which
//     the driver's pruning knows.
//   - deprecated reads doc comments only.
var StockProducers = sync.OnceValue(func() []*driver.Producer {
	analyzers := []*analysis.Analyzer{printf.Analyzer, ctrlflow.Analyzer}
	for _, r := range rule.Rules() {
		if r.Lint != nil {
			analyzers = append(analyzers, r.Analyzer)
		}
	}
	return findProducers(analyzers, func(a *analysis.Analyzer) *driver.Producer {
		return &driver.Producer{Analyzer: a, Key: cache.NewHash("stock", a.Name).Sum(), Shallow: true}
	})
})

// producersOf gives the producers of a built rule, whose key and settings are given.
func producersOf(e *Enabled, settings string, key cache.Key, analyzers []*analysis.Analyzer) []*driver.Producer {
	var count int
	return findProducers(analyzers, func(a *analysis.Analyzer) *driver.Producer {
		// A rule may give a copy of its analyzer, in order to apply settings.
		original := a
		if e.Analyzer != nil && e.Analyzer.Name == a.Name {
			original = e.Analyzer
		}

		i := slices.IndexFunc(StockProducers(), func(p *driver.Producer) bool { return p.Analyzer == original })
		if i < 0 {
			count++ // names need not be unique
			return &driver.Producer{Analyzer: a, Key: cache.NewHash(a.Name, strconv.Itoa(count)).Key(key).Sum(), Shallow: e.ShallowFacts}
		}

		// These know nothing of the module, so an edit to go.mod leaves their facts good.
		p := &driver.Producer{Analyzer: a, Key: StockProducers()[i].Key, Shallow: true}
		if a.Name == e.Name && !hasDefaults(e, settings) {
			p.Key = cache.NewHash(settings).Key(p.Key).Sum()
		}
		return p
	})
}

func hasDefaults(e *Enabled, settings string) bool {
	if e.Settings == nil {
		return true
	}
	defaults, _ := json.Marshal(e.Maker.Settings()) // the settings themselves have encoded
	return string(defaults) == settings
}

// findProducers describes the analyzers with facts among these and all that they require.
func findProducers(analyzers []*analysis.Analyzer, describe func(*analysis.Analyzer) *driver.Producer) []*driver.Producer {
	found := map[*analysis.Analyzer][]*driver.Producer{}
	var visit func([]*analysis.Analyzer) []*driver.Producer
	visit = func(analyzers []*analysis.Analyzer) (all []*driver.Producer) {
		for _, a := range analyzers {
			if _, ok := found[a]; !ok {
				found[a] = visit(a.Requires)
				if len(a.FactTypes) > 0 {
					p := describe(a)
					p.Upstream = found[a]
					found[a] = append(slices.Clip(found[a]), p)
				}
			}
			all = union(all, found[a])
		}
		return all
	}
	return visit(analyzers)
}

// union appends the producers that are not yet in the list.
func union(list, more []*driver.Producer) []*driver.Producer {
	for _, p := range more {
		if !slices.Contains(list, p) {
			list = append(list, p)
		}
	}
	return list
}
