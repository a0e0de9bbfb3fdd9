// Package gomodguard adapts both major versions of github.com/ryancurrah/gomodguard.
// Their constructors start the go command, so each is given the module's go.mod.
package gomodguard

import (
	"go/token"
	"os"
	"path/filepath"

	"github.com/ryancurrah/gomodguard"
	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gomodguard", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds imports of modules that are blocked or not allowed. gomodguard_v2 replaces it.",
		URL:     "https://github.com/ryancurrah/gomodguard",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Allowed gomodguard.Allowed `yaml:"allowed"`
	Blocked struct {
		Modules                gomodguard.BlockedModules  `yaml:"modules"`
		Versions               gomodguard.BlockedVersions `yaml:"versions"`
		LocalReplaceDirectives bool                       `yaml:"local-replace-directives"`
	} `yaml:"blocked"`
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	mod, err := readGoMod(env)
	if err != nil {
		return nil, err
	}

	processor := gomodguard.Processor{Modfile: mod, Config: &gomodguard.Configuration{Allowed: s.Allowed, Blocked: gomodguard.Blocked(s.Blocked)}}
	processor.SetBlockedModules()
	return analyzer("gomodguard", processor.ProcessFiles)
}

func readGoMod(env rule.Env) (*modfile.File, error) {
	path := filepath.Join(env.ModuleDir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(path, text, nil)
}

// An issue is what both versions report.
type issue = struct {
	FileName   string
	LineNumber int
	Position   token.Position
	Reason     string
}

func analyzer[Issue ~issue](name string, process func(paths []string) []Issue) ([]*analysis.Analyzer, error) {
	check := func(view *physical.View) error {
		for _, found := range process(view.Paths) {
			if err := view.Report(issue(found).Position, issue(found).Reason); err != nil {
				return err
			}
		}
		return nil
	}
	return adapt.One(adapt.New(name, func(pass *analysis.Pass) error { return physical.OnDisk(pass, check) }))
}
