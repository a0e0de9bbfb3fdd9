// Package forbidigo adapts github.com/ashanbrown/forbidigo/v2.
package forbidigo

import (
	"encoding/json"
	"fmt"
	"go/ast"

	"github.com/ashanbrown/forbidigo/v2/forbidigo"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "forbidigo", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds uses of identifiers that the settings forbid, by default those that print.",
		URL:     "https://github.com/ashanbrown/forbidigo",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	Forbid               []pattern `yaml:"forbid"`
	ExcludeGodocExamples bool      `yaml:"exclude-godoc-examples"`
	AnalyzeTypes         bool      `yaml:"analyze-types"`
}

// A pattern's JSON is the form in which the library takes it.
type pattern struct {
	Pattern string `yaml:"pattern" json:"p"`
	Pkg     string `yaml:"pkg" json:"pkg"`
	Msg     string `yaml:"msg" json:"msg"`
}

func defaults() settings {
	return settings{ExcludeGodocExamples: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	var patterns []string
	for _, p := range s.Forbid {
		text, err := json.Marshal(p)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, string(text))
	}

	linter, err := forbidigo.NewLinter(patterns,
		forbidigo.OptionExcludeGodocExamples(s.ExcludeGodocExamples),
		forbidigo.OptionAnalyzeTypes(s.AnalyzeTypes),
		forbidigo.OptionIgnorePermitDirectives(true)) // //nolint does that job
	if err != nil {
		return nil, fmt.Errorf("forbid: %w", err)
	}

	return adapt.One(adapt.New("forbidigo", func(pass *analysis.Pass) error {
		config := forbidigo.RunConfig{Fset: pass.Fset}
		if s.AnalyzeTypes {
			config.TypesInfo = pass.TypesInfo
		}
		var files []ast.Node
		for _, file := range pass.Files {
			files = append(files, file)
		}

		issues, err := linter.RunWithConfig(config, files...)
		for _, issue := range issues {
			pass.Reportf(issue.Pos(), "%s", issue.Details())
		}
		return err
	}))
}
