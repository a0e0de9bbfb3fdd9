// Package tparallel adapts github.com/moricho/tparallel.
package tparallel

import (
	"github.com/moricho/tparallel"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "tparallel", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds tests and subtests that disagree about t.Parallel.",
		URL:     "https://github.com/moricho/tparallel",
		Maker:   rule.Fixed(func() *analysis.Analyzer { return tparallel.Analyzer }),
	})
}
