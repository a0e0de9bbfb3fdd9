package lint

import (
	"cmp"
	"go/version"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config"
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

// A variant is the files of a package that the same overrides apply to.
type variant struct {
	cfg *config.Config
	// files has their names.
	files []string
}

func (req Request) variants(pkg *source.Package) []variant {
	var all []variant
	for _, f := range pkg.Files {
		cfg := req.configFor(pkg, f.Path)
		i := slices.IndexFunc(all, func(v variant) bool { return v.cfg == cfg })
		if i < 0 {
			all, i = append(all, variant{cfg: cfg}), len(all)
		}
		all[i].files = append(all[i].files, f.Name())
	}
	return all
}

// enabled gives the rules that the driver is to run on a package.
func (req Request) enabled(pkg *source.Package) ([]Enabled, error) {
	env, variants := req.env(pkg.Module), req.variants(pkg)
	var enabled []Enabled
	for _, r := range rule.Rules() {
		if perPackage(r) {
			enabled = append(enabled, req.instances(Enabled{Rule: r, Env: env}, variants)...)
		}
	}
	return bundle.Configured(enabled, slices.Concat(req.Only, req.Enable), pkg.Dir)
}

// instances gives a rule once for each of its settings among a package's files.
func (req Request) instances(e Enabled, variants []variant) []Enabled {
	var all []Enabled
	owner := map[string]int{} // a file that is not Go belongs to the first
	for _, v := range variants {
		if !req.runsUnder(e.Rule, v.cfg) {
			continue
		}
		e.Settings = linterSettings(e.Rule, v.cfg)
		i := slices.IndexFunc(all, func(other Enabled) bool { return reflect.DeepEqual(other.Settings, e.Settings) })
		if i < 0 {
			all, i = append(all, e), len(all)
		}
		for _, name := range v.files {
			if i > 0 {
				owner[name] = i
			}
		}
	}

	for i := 0; i < len(all) && len(all) > 1; i++ {
		all[i].Keeps = func(name string) bool { return owner[name] == i }
	}
	return all
}

// linterSettings gives nil for a part of vet or staticcheck that no config has a say
// in, which then works as under its own command.
func linterSettings(r rule.Rule, cfg *config.Config) any {
	if r.Group == rule.Gate {
		return cfg.Settings(r)
	}
	if r.Settings == nil || r.Linter != r.Name && !cfg.Configures(r.Linter) {
		return nil
	}
	return cfg.LinterSettings(r.Linter)
}

// env gives what a rule may know of a module.
func (req Request) env(m *source.Module) rule.Env {
	cfg := req.Configs[m.Config]
	env := rule.Env{
		ModulePath: m.Path, ModuleDir: m.Dir, GoVersion: m.GoVersion(),
		Base: m.Base, ConfigDir: filepath.Dir(cmp.Or(m.Config, filepath.Join(m.Base, source.ConfigName))),
		Exclude: cfg.Exclude,
	}
	if cfg.Lint != nil {
		env.Base, env.ConfigDir = cfg.Lint.Base(m.Dir), filepath.Dir(cfg.Lint.Path)
		env.GoVersion = cmp.Or(cfg.Lint.GoVersion, toolchainOf(m), env.GoVersion)
	}
	env.GoVersion = strings.TrimPrefix(version.Lang("go"+env.GoVersion), "go")
	return env
}

// toolchainOf gives the version in a module's toolchain line, which golangci-lint
// takes before the go line, or "".
func toolchainOf(m *source.Module) string {
	if m.File.Toolchain == nil {
		return ""
	}
	return strings.TrimPrefix(version.Lang(m.File.Toolchain.Name), "go")
}
