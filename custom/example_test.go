package custom_test

import (
	"golang.org/x/tools/go/analysis/passes/sortslice"

	"github.com/qualitygate/qualitygate/custom"
)

// This is all of a team's main function. Its own analyzers stand where the copy of
// sortslice does.
func ExampleMain() {
	ours := *sortslice.Analyzer
	ours.Name = "sorting"
	custom.Main(&ours)
}
