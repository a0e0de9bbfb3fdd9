package govet

import (
	"flag"
	"fmt"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
)

// variants makes copies of an analyzer that differ in their flags, which the
// analyzer keeps in package variables. Equal flags give the same copy, so that
// configs which agree share its facts and do not wait for each other.
type variants struct {
	analyzer *analysis.Analyzer
	globals  adapt.Globals

	mu      sync.Mutex
	restore func()
	built   map[string][]*analysis.Analyzer
}

func (v *variants) with(flags adapt.Flags) ([]*analysis.Analyzer, error) {
	configurable := len(flags) > 0
	v.analyzer.Flags.VisitAll(func(*flag.Flag) { configurable = true })
	if !configurable {
		return adapt.One(v.analyzer)
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	if v.built == nil {
		v.restore, v.built = adapt.SaveFlags(v.analyzer), map[string][]*analysis.Analyzer{}
	}
	key := fmt.Sprintf("%q", flags)
	if built, ok := v.built[key]; ok {
		return built, nil
	}

	built, err := v.globals.Analyzer(v.analyzer, func() error {
		v.restore()
		return flags.Set(v.analyzer)
	})
	if err != nil {
		return nil, fmt.Errorf("settings.%s.%w", v.analyzer.Name, err)
	}
	v.built[key] = built
	return built, nil
}
