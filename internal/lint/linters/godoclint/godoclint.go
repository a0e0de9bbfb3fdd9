// Package godoclint adapts github.com/godoc-lint/godoc-lint.
package godoclint

import (
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/godoc-lint/godoc-lint/pkg/compose"
	"github.com/godoc-lint/godoc-lint/pkg/config"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	maker := rule.With(defaults, build)
	maker.Reads = ownConfigs
	rule.Register(rule.Rule{
		Name: "godoclint", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds doc comments that depart from Go's conventions.",
		URL:     "https://github.com/godoc-lint/godoc-lint",
		Maker:   maker,
	})
}

type settings struct {
	Default string   `yaml:"default"`
	Enable  []string `yaml:"enable"`
	Disable []string `yaml:"disable"`
	Options struct {
		MaxLen struct {
			Length uint `yaml:"length"`
		} `yaml:"max-len"`
		RequireDoc struct {
			IgnoreExported   bool `yaml:"ignore-exported"`
			IgnoreUnexported bool `yaml:"ignore-unexported"`
		} `yaml:"require-doc"`
		StartWithName struct {
			IncludeUnexported bool `yaml:"include-unexported"`
		} `yaml:"start-with-name"`
	} `yaml:"options"`
}

func defaults() settings {
	s := settings{Default: "basic"}
	s.Options.MaxLen.Length = 77
	s.Options.RequireDoc.IgnoreUnexported = true
	return s
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	plain := &config.PlainConfig{
		Default: &s.Default, Enable: s.Enable, Disable: s.Disable,
		Options: &config.PlainRuleOptions{
			MaxLenLength:                   &s.Options.MaxLen.Length,
			RequireDocIgnoreExported:       &s.Options.RequireDoc.IgnoreExported,
			RequireDocIgnoreUnexported:     &s.Options.RequireDoc.IgnoreUnexported,
			StartWithNameIncludeUnexported: &s.Options.StartWithName.IncludeUnexported,

			// golangci-lint applies these rules to tests too.
			MaxLenIncludeTests:               new(true),
			SinglePkgDocIncludeTests:         new(true),
			RequireDocIncludeTests:           new(true),
			RequireStdlibDoclinkIncludeTests: new(true),
			NoUnusedLinkIncludeTests:         new(true),
		},
	}
	if err := plain.Validate(); err != nil {
		return nil, err
	}
	return adapt.One(compose.Compose(compose.CompositionConfig{BaseDir: env.ModuleDir, BaseDirPlainConfig: plain}).Analyzer.GetAnalyzer())
}

// ownConfigs lists the library's own config files, which it prefers to the settings.
func ownConfigs(_ any, env rule.Env) []string {
	// Glob fails only on a bad pattern.
	paths, _ := doublestar.Glob(os.DirFS(env.ModuleDir), "**/.godoc{-,}lint.*", doublestar.WithNoFollow())
	for i, path := range paths {
		paths[i] = filepath.Join(env.ModuleDir, path)
	}
	return paths
}
