// Package dupl adapts github.com/golangci/dupl.
package dupl

import (
	"fmt"
	"go/token"

	"github.com/golangci/dupl/lib"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "dupl", Group: rule.Linters, Needs: rule.Syntax, Repeats: true,
		Summary: "Finds code that is repeated within a package.",
		URL:     "https://github.com/golangci/dupl",
		Maker:   rule.With(func() settings { return settings{Threshold: 150} }, build),
	})
}

type settings struct {
	Threshold int `yaml:"threshold"`
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	if s.Threshold < 1 {
		return nil, fmt.Errorf("threshold: %d is less than 1", s.Threshold)
	}

	check := func(view *physical.View) error {
		issues, err := lib.Run(view.Paths, s.Threshold)
		if err != nil {
			return err
		}
		for _, issue := range issues {
			from, to := issue.From, issue.To
			message := fmt.Sprintf("%d-%d lines are duplicate of `%s:%d-%d`",
				from.LineStart(), from.LineEnd(), view.Name(to.Filename(), env.Base), to.LineStart(), to.LineEnd())
			if err := view.Report(token.Position{Filename: from.Filename(), Line: from.LineStart()}, message); err != nil {
				return err
			}
		}
		return nil
	}
	return adapt.One(adapt.New("dupl", func(pass *analysis.Pass) error { return physical.OnDisk(pass, check) }))
}
