// Package testableexamples adapts github.com/maratori/testableexamples.
package testableexamples

import (
	"github.com/maratori/testableexamples/pkg/testableexamples"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "testableexamples", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds examples that go test never runs, for lack of an output comment.",
		URL:     "https://github.com/maratori/testableexamples",
		Maker:   rule.Fixed(testableexamples.NewAnalyzer),
	})
}
