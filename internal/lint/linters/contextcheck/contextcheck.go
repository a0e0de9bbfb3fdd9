// Package contextcheck adapts github.com/kkHAIKE/contextcheck.
package contextcheck

import (
	"maps"
	"strings"
	"sync"

	"github.com/kkHAIKE/contextcheck"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/buildssa"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "contextcheck", Group: rule.Linters, Needs: rule.Types, ShallowFacts: true,
		Summary: "Finds calls that start from a new context where one could be passed on.",
		URL:     "https://github.com/kkHAIKE/contextcheck",
		Maker:   rule.Maker{New: build},
	})
}

// upstream passes what it learns of a package on as a fact. Without facts, it would
// use a global map whose keys are types, which differ from one importer to the next.
var upstream = sync.OnceValue(func() *analysis.Analyzer { return contextcheck.NewAnalyzer(contextcheck.Configuration{}) })

// build gives an analyzer that, as under golangci-lint, follows calls only within
// the project. It builds SSA itself, so that no driver builds it for all dependencies.
func build(_ any, env rule.Env) ([]*analysis.Analyzer, error) {
	// A project is a repository such as github.com/owner/name, with all its modules.
	elements := strings.Split(env.ModulePath, "/")
	project := strings.Join(elements[:min(len(elements), 3)], "/")

	a := *upstream()
	a.Requires = buildssa.Analyzer.Requires
	a.Run = func(outer *analysis.Pass) (any, error) {
		if !strings.HasPrefix(strings.TrimSuffix(outer.Pkg.Path(), "_test")+"/", project+"/") {
			return nil, nil
		}
		program, err := buildssa.Analyzer.Run(outer)
		if err != nil {
			return nil, err
		}

		pass := *outer
		pass.ResultOf = maps.Clone(outer.ResultOf)
		pass.ResultOf[buildssa.Analyzer] = program
		return upstream().Run(&pass)
	}
	return adapt.One(&a)
}
