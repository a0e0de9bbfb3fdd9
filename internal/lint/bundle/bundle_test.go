package bundle_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

func TestAFailingAnalyzerIsNamedAndTheOthersStillReport(t *testing.T) {
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/shop\n"), 0o666))
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "shop.go"), []byte("package shop\n\nfunc Same(n int) { n = n }\n"), 0o666))
	set, err := source.Open(source.Request{Dir: dir})
	testenv.Must(t, err)
	assign, _ := rule.Lookup("assign")

	for want, run := range map[string]func(*analysis.Pass) (any, error){
		"analyzer fragile panicked on package example.com/shop: boom": func(*analysis.Pass) (any, error) { panic("boom") },
		"analyzer fragile failed on package example.com/shop: no":     func(*analysis.Pass) (any, error) { return nil, errors.New("no") },
	} {
		fragile := &analysis.Analyzer{Name: "fragile", Run: run}
		dependent := &analysis.Analyzer{Name: "dependent", Requires: []*analysis.Analyzer{fragile}, Run: func(*analysis.Pass) (any, error) {
			t.Error("it ran without what it requires")
			return nil, nil
		}}
		rules := []rule.Rule{{Name: "fragile", Analyzer: fragile}, {Name: "dependent", Analyzer: dependent}, assign}
		units, err := driver.Run(t.Context(), driver.Job{Packages: set.Selected, Analyzer: func(*source.Package) (driver.Step, error) {
			return driver.Step{Analyzer: bundle.New(rules, nil)}, nil
		}})
		if err == nil || err.Error() != want {
			t.Errorf("got error %q, want %q", err, want)
		}
		var outcome bundle.Outcome
		testenv.Must(t, json.Unmarshal(units[0].Result, &outcome))
		if len(outcome) != 1 || outcome[0].Rule != "assign" || units[0].Complete {
			t.Errorf("got %+v, complete: %v", outcome, units[0].Complete)
		}
	}
}
