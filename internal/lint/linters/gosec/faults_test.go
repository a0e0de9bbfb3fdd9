package gosec

import (
	"errors"
	"fmt"
	"testing"

	"github.com/securego/gosec/v2/analyzers"
	"github.com/securego/gosec/v2/issue"
	"golang.org/x/tools/go/analysis"
)

// No code is known on which the library fails, so its failures are acted out.
func TestWhatTheLibraryOnlyLogsOrDiesOfIsAnError(t *testing.T) {
	var f faults
	fmt.Fprintln(&f, "Error building the SSA representation")
	defs, _ := f.guard(map[string]analyzers.AnalyzerDefinition{"G0": {Create: func(string, string) *analysis.Analyzer {
		return &analysis.Analyzer{Run: func(*analysis.Pass) (any, error) { panic("no") }}
	}}}, nil)
	_, _ = defs["G0"].Create("", "").Run(nil)

	if got := errors.Join(f.errs...).Error(); got != "Error building the SSA representation\nG0 panicked: no" {
		t.Errorf("got %q", got)
	}
}

func TestAnIssueInCodeWithoutSourceIsDropped(t *testing.T) {
	if c := new(checker); !c.drops(&issue.Issue{}) || c.drops(&issue.Issue{File: "a.go"}) {
		t.Error("the file does not decide")
	}
}
