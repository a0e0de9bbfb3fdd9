// Package gomoddirectives adapts github.com/ldez/gomoddirectives.
package gomoddirectives

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"

	"github.com/ldez/gomoddirectives"
	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gomoddirectives", Group: rule.Linters, Needs: rule.Text,
		Summary: "Finds directives in go.mod, such as replace, that are not allowed.",
		URL:     "https://github.com/ldez/gomoddirectives",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	ReplaceLocal              bool     `yaml:"replace-local"`
	ReplaceAllowList          []string `yaml:"replace-allow-list"`
	ReplaceAllowAll           bool     `yaml:"replace-allow-all"`
	RetractAllowNoExplanation bool     `yaml:"retract-allow-no-explanation"`
	ExcludeForbidden          bool     `yaml:"exclude-forbidden"`
	IgnoreForbidden           bool     `yaml:"ignore-forbidden"`
	ToolchainForbidden        bool     `yaml:"toolchain-forbidden"`
	ToolchainPattern          string   `yaml:"toolchain-pattern"`
	ToolForbidden             bool     `yaml:"tool-forbidden"`
	GoDebugForbidden          bool     `yaml:"go-debug-forbidden"`
	GoVersionPattern          string   `yaml:"go-version-pattern"`
	CheckModulePath           bool     `yaml:"check-module-path"`
}

// build gives an analyzer that reports the same for every package of the module.
func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	options, err := s.options()
	if err != nil {
		return nil, err
	}

	path := filepath.Join(env.ModuleDir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(path, text, nil)
	if err != nil {
		return nil, err
	}
	results := gomoddirectives.AnalyzeFile(mod, options)

	return adapt.One(adapt.New("gomoddirectives", func(pass *analysis.Pass) error {
		file := pass.Fset.AddFile(path, -1, len(text))
		file.SetLinesForContent(text)
		for _, result := range results {
			pos := file.LineStart(result.Start.Line) + token.Pos(result.Start.Column-1)
			pass.Report(analysis.Diagnostic{Pos: pos, Message: result.Reason})
		}
		return nil
	}))
}

func (s settings) options() (gomoddirectives.Options, error) {
	toolchain, err := compile("toolchain-pattern", s.ToolchainPattern)
	if err != nil {
		return gomoddirectives.Options{}, err
	}
	goVersion, err := compile("go-version-pattern", s.GoVersionPattern)
	if err != nil {
		return gomoddirectives.Options{}, err
	}

	return gomoddirectives.Options{
		ReplaceAllowLocal: s.ReplaceLocal, ReplaceAllowList: s.ReplaceAllowList, ReplaceAllowAll: s.ReplaceAllowAll,
		RetractAllowNoExplanation: s.RetractAllowNoExplanation, CheckModulePath: s.CheckModulePath,
		ExcludeForbidden: s.ExcludeForbidden, IgnoreForbidden: s.IgnoreForbidden, ToolchainForbidden: s.ToolchainForbidden,
		ToolForbidden: s.ToolForbidden, GoDebugForbidden: s.GoDebugForbidden,
		ToolchainPattern: toolchain, GoVersionPattern: goVersion,
	}, nil
}

// compile gives nil for no pattern.
func compile(key, pattern string) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, nil
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return compiled, nil
}
