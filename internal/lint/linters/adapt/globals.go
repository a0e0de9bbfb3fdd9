package adapt

import (
	"sync"

	"golang.org/x/tools/go/analysis"
)

// Globals guards a library that keeps its settings in package variables, while
// one run may hold several configs. Declare one for each such library.
type Globals struct {
	// Serial is for a library that also writes its variables while it runs.
	Serial bool

	mu sync.RWMutex
	// current identifies the guard whose settings the variables hold.
	current *func() error
}

// Guard gives a function that calls work while the variables hold what set gave
// them. Set must assign all of them, also those that keep their defaults. Calls
// through one guard run in parallel, and those of different guards take turns.
func (g *Globals) Guard(set func() error) func(work func() error) error {
	return func(work func() error) error {
		if g.Serial {
			g.mu.Lock()
			defer g.mu.Unlock()
			if err := set(); err != nil {
				return err
			}
			return work()
		}

		// The lock cannot be downgraded, so another guard may get in after ours.
		for g.mu.RLock(); g.current != &set; g.mu.RLock() {
			g.mu.RUnlock()
			if err := g.switchTo(&set); err != nil {
				return err
			}
		}
		defer g.mu.RUnlock()
		return work()
	}
}

func (g *Globals) switchTo(set *func() error) error {
	g.mu.Lock()
	defer g.mu.Unlock()

	g.current = nil
	if err := (*set)(); err != nil {
		return err
	}
	g.current = set
	return nil
}

// Wrap gives a copy of the analyzer that runs under a Guard.
func (g *Globals) Wrap(a *analysis.Analyzer, set func() error) *analysis.Analyzer {
	guard := g.Guard(set)
	guarded := *a
	guarded.Run = func(pass *analysis.Pass) (result any, err error) {
		err = guard(func() error {
			result, err = a.Run(pass)
			return err
		})
		return result, err
	}
	return &guarded
}

// Analyzer is Wrap for a Maker. It calls set at once, so that bad settings are
// refused before anything runs.
func (g *Globals) Analyzer(a *analysis.Analyzer, set func() error) ([]*analysis.Analyzer, error) {
	if err := g.Guard(set)(func() error { return nil }); err != nil {
		return nil, err
	}
	return One(g.Wrap(a, set))
}

// Configure is Analyzer for variables that are set through the analyzer's flags.
func (g *Globals) Configure(a *analysis.Analyzer, flags Flags) ([]*analysis.Analyzer, error) {
	return g.Analyzer(a, func() error { return flags.Set(a) })
}
