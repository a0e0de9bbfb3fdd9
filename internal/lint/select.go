package lint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// runs reports whether a rule is to run on a module, where no override says otherwise.
func (req Request) runs(r rule.Rule, m *source.Module) bool {
	return req.runsUnder(r, req.Configs[m.Config])
}

// runsOn reports whether a rule is to run on a file.
func (req Request) runsOn(r rule.Rule, f *source.File) bool {
	return req.runsUnder(r, req.configFor(f.Package, f.Path))
}

// runsUnder reports whether a rule is to run, for itself or for one of its checks.
func (req Request) runsUnder(r rule.Rule, cfg *config.Config) bool {
	if !req.possible(r, cfg) {
		return false
	}
	return req.wanted(r, cfg) || slices.ContainsFunc(req.Only, r.HasCheck) ||
		req.withinOnly(r) && slices.ContainsFunc(req.Enable, r.HasCheck)
}

// reportsCheck reports whether the findings of one check of a running rule are wanted.
func (req Request) reportsCheck(r rule.Rule, check string, cfg *config.Config) bool {
	if !r.HasCheck(check) {
		return req.wanted(r, cfg)
	}
	switch {
	case slices.Contains(req.Skip, check):
		return false
	case slices.Contains(req.Only, check), req.withinOnly(r) && slices.Contains(req.Enable, check):
		return true
	}
	return !slices.Contains(cfg.Skip, check) && req.wanted(r, cfg)
}

// possible is false for a rule that no flag can turn on.
func (req Request) possible(r rule.Rule, cfg *config.Config) bool {
	unconfigured := r.Group == rule.Gate && !r.OptIn && r.Selected != nil && !r.Selected(cfg.Settings(r))
	leftToHost := req.Syntactic && perPackage(r)
	return r.Static() && !r.In(req.Skip) && !unconfigured && !leftToHost
}

// withinOnly reports whether --only lets a rule run. Directives are checked with any rule.
func (req Request) withinOnly(r rule.Rule) bool {
	return len(req.Only) == 0 || r.In(req.Only) || r.Name == rule.Suppression
}

// wanted reports whether the whole rule is asked for. A flag that names the rule
// itself wins over the config.
func (req Request) wanted(r rule.Rule, cfg *config.Config) bool {
	switch {
	case !req.withinOnly(r):
		return false
	case slices.Contains(req.Only, r.Name), slices.Contains(req.Enable, r.Name):
		return true
	case slices.ContainsFunc(cfg.Skip, func(name string) bool { return r.In([]string{name}) && !slices.Contains(req.Enable, name) }):
		return false
	case r.Group == rule.Gate && r.OptIn && r.Selected != nil:
		return r.Selected(cfg.Settings(r))
	case r.Linter == "" || r.Group == rule.Custom:
		return !r.OptIn
	}
	return req.linterWants(r, cfg)
}

// linterWants is wanted for a rule that golangci-lint has too.
func (req Request) linterWants(r rule.Rule, cfg *config.Config) bool {
	on := r.In(req.Enable) || slices.Contains(req.Only, r.Linter) || cfg.Lint != nil && cfg.Lint.Enabled(r.Linter)
	switch {
	case r.Group == rule.Linters || r.Group == rule.Formatters:
		return on
	case cfg.Lint != nil && !on:
		return false
	case cfg.Configures(r.Linter):
		return r.Selected(cfg.LinterSettings(r.Linter))
	}
	return !r.OptIn
}

// Idle reports whether the flags and the configs leave no rule to run.
func (req Request) Idle() bool {
	for _, m := range req.Set.Modules() {
		for _, r := range rule.Rules() {
			if req.runs(r, m) && (r.Name != rule.Suppression || r.In(req.Only)) {
				return false
			}
		}
	}
	return true
}

// Lacking names what the linters' configs ask for and we do not have. That is an
// error, except for linters that only `default: all` turned on.
func (req Request) Lacking() (warnings []string, err error) {
	var errs []error
	for _, cfg := range req.linterConfigs() {
		warnings = append(warnings, cfg.Lint.Warnings...)

		var implied []string
		for _, l := range cfg.Lint.Lacking(slices.Concat(req.Only, req.Enable)...) {
			switch {
			case !req.misses(l, cfg):
			case l.Implied:
				implied = append(implied, l.Name)
			default:
				problem := finding.Problems(l.Err)[0]
				problem.Message += fmt.Sprintf("; to go without it, add %s to `skip`", l.Name)
				errs = append(errs, problem)
			}
		}
		if implied != nil {
			warnings = append(warnings, fmt.Sprintf("%s enables linters that qualitygate does not have: %s",
				source.Rel(req.Set.Dir, cfg.Lint.Path), strings.Join(implied, ", ")))
		}
	}
	return warnings, errors.Join(errs...)
}

// misses reports whether this run would have used what we lack.
func (req Request) misses(l golangci.Lack, cfg *config.Config) bool {
	if slices.Contains(req.Skip, l.Name) || slices.Contains(cfg.Skip, l.Name) {
		return false
	}
	if l.Linter != "" {
		return slices.ContainsFunc(rule.Named(l.Linter), func(r rule.Rule) bool { return req.runsUnder(r, cfg) })
	}

	absent := rule.Rule{Name: l.Name, Group: rule.Linters}
	if golangci.IsFormatter(l.Name) {
		absent.Group = rule.Formatters
	}
	return req.withinOnly(absent) && !absent.In(req.Skip) && !absent.In(cfg.Skip)
}

// linterConfigs gives the configs that have linters, once each.
func (req Request) linterConfigs() []*config.Config {
	var configs []*config.Config
	for _, m := range req.Set.Modules() {
		if cfg := req.Configs[m.Config]; cfg.Lint != nil && !slices.Contains(configs, cfg) {
			configs = append(configs, cfg)
		}
	}
	return configs
}
