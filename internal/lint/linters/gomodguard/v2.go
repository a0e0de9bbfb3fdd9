package gomodguard

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/ryancurrah/gomodguard/v2"
	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	maker := rule.With(rule.Zero[settingsV2], buildV2)
	maker.Reads = replacedGoMods
	rule.Register(rule.Rule{
		Name: "gomodguard_v2", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds imports of modules that are blocked or not allowed.",
		URL:     "https://github.com/ryancurrah/gomodguard",
		Maker:   maker,
	})
}

type settingsV2 struct {
	LocalReplaceDirectives bool            `yaml:"local-replace-directives"`
	Allowed                []modulePattern `yaml:"allowed"`
	Blocked                []blockedModule `yaml:"blocked"`
}

type modulePattern struct {
	Module    string `yaml:"module"`
	Version   string `yaml:"version"`
	MatchType string `yaml:"match-type"`
}

type blockedModule struct {
	Pattern         modulePattern `yaml:",inline"`
	Recommendations []string      `yaml:"recommendations"`
	Reason          string        `yaml:"reason"`
}

func buildV2(s settingsV2, env rule.Env) ([]*analysis.Analyzer, error) {
	config, err := s.config()
	if err != nil {
		return nil, err
	}
	mod, err := readGoMod(env)
	if err != nil {
		return nil, err
	}

	// The library would take these paths as relative to the working directory.
	for _, replace := range localReplaces(mod) {
		replace.New.Path = resolve(env, replace.New.Path)
	}
	processor := gomodguard.Processor{Modfile: mod, Config: config}
	processor.SetBlockedModules()
	return analyzer("gomodguard_v2", processor.ProcessFiles)
}

func (s settingsV2) config() (*gomodguard.Configuration, error) {
	config := &gomodguard.Configuration{LocalReplaceDirectives: s.LocalReplaceDirectives}
	for _, m := range s.Allowed {
		version, err := m.constraint()
		if err != nil {
			return nil, err
		}
		config.Allowed = append(config.Allowed, gomodguard.AllowedModule{Module: m.Module, MatchType: gomodguard.MatchType(m.MatchType), Version: version})
	}

	for _, m := range s.Blocked {
		version, err := m.Pattern.constraint()
		if err != nil {
			return nil, err
		}
		config.Blocked = append(config.Blocked, gomodguard.BlockedModule{
			Module: m.Pattern.Module, MatchType: gomodguard.MatchType(m.Pattern.MatchType), Version: version,
			Recommendations: m.Recommendations, Reason: m.Reason,
		})
	}
	return config, config.InitMatchers()
}

// constraint gives nil for any version.
func (m modulePattern) constraint() (*semver.Constraints, error) {
	if m.Version == "" {
		return nil, nil
	}
	constraint, err := semver.NewConstraint(m.Version)
	if err != nil {
		return nil, fmt.Errorf("version of %s: %w", m.Module, err)
	}
	return constraint, nil
}

// replacedGoMods lists what the library reads to see whether a directory holds the module that it replaces.
func replacedGoMods(_ any, env rule.Env) []string {
	mod, err := readGoMod(env)
	if err != nil {
		return nil // buildV2 reports it.
	}

	var paths []string
	for _, replace := range localReplaces(mod) {
		paths = append(paths, filepath.Join(resolve(env, replace.New.Path), "go.mod"))
	}
	return paths
}

func localReplaces(mod *modfile.File) []*modfile.Replace {
	return slices.DeleteFunc(slices.Clone(mod.Replace), func(r *modfile.Replace) bool { return r.New.Version != "" })
}

func resolve(env rule.Env, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(env.ModuleDir, path)
}
