// Package govet registers each analyzer of go vet as a rule.
package govet

import (
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/suite/vet"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	for _, a := range vet.Suite {
		rule.Register(rule.Rule{
			Name: a.Name, Group: rule.Vet, Linter: "govet", Needs: rule.Types,
			Analyzer: a, Maker: rule.Fixed(func() *analysis.Analyzer { return a }),
		})
	}
}
