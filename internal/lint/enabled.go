package lint

import (
	"cmp"
	"go/version"
	"path/filepath"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// An Enabled rule is one that is to run, with its Settings and its Env.
type Enabled = bundle.Enabled

// perPackage reports whether the driver runs a rule, on the files that are built.
func perPackage(r rule.Rule) bool {
	return r.Needs == rule.Text || r.Needs == rule.Syntax || r.Needs == rule.Types
}

// enabled gives the rules that the driver is to run on a package.
func (req Request) enabled(pkg *source.Package) ([]Enabled, error) {
	env := req.env(pkg.Module)
	var enabled []Enabled
	for _, r := range rule.Rules() {
		if !perPackage(r) || !req.runs(r, pkg.Module) {
			continue
		}
		e := Enabled{Rule: r, Env: env}
		// Without settings, vet and staticcheck run as their own commands do.
		if r.Settings != nil && r.Analyzer == nil {
			e.Settings = r.Settings()
		}
		enabled = append(enabled, e)
	}
	return bundle.Configured(enabled, req.Only, pkg.Dir)
}

// env gives what a rule may know of a module.
func (req Request) env(m *source.Module) rule.Env {
	return rule.Env{
		ModulePath: m.Path, ModuleDir: m.Dir, GoVersion: strings.TrimPrefix(version.Lang("go"+m.GoVersion()), "go"),
		Base: m.Base, ConfigDir: filepath.Dir(cmp.Or(m.Config, filepath.Join(m.Base, source.ConfigName))),
		Exclude: req.Configs[m.Config].Exclude,
	}
}
