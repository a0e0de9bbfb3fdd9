// Package static is the static gate: it runs the rules that a request selects
// over the source set, and passes their findings through the directives.
package static

import (
	"context"
	"errors"
	"slices"

	"github.com/qualitygate/qualitygate/internal/catalog"
	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/progress"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Request is one run of the gate.
type Request struct {
	Set *source.Set
	// Configs has the config of each selected module, by its path.
	Configs map[string]*config.Config
	// Only and Skip name rules and groups.
	Only, Skip []string
	Tags       string
	NoCache    bool
	Progress   *progress.Line
}

// Configs reads the config of each selected module.
func Configs(set *source.Set) (map[string]*config.Config, error) {
	configs := map[string]*config.Config{}
	for _, m := range set.Modules() {
		if configs[m.Config] != nil {
			continue
		}
		cfg, err := config.Load(m.Config, catalog.Selectors())
		if err != nil {
			return nil, err
		}
		configs[m.Config] = cfg
	}
	return configs, nil
}

// runs reports whether a rule is to run on a module. A rule that --only names
// itself runs even if the config skips it.
func (req Request) runs(r catalog.Rule, m *source.Module) bool {
	switch {
	case !r.Static() || r.In(req.Skip):
		return false
	case slices.Contains(req.Only, r.Name):
		return true
	case r.In(req.Configs[m.Config].Skip):
		return false
	}
	return len(req.Only) == 0 || r.In(req.Only) || r.Name == catalog.Suppression
}

// Check runs the gate and fills the report.
func Check(ctx context.Context, req Request, r *report.Report) error {
	gate := runGateRules(req)
	r.Findings = gate.findings
	return errors.Join(gate.errs...)
}
