package driver_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// allRules has those that are off by default too.
var allRules = slices.DeleteFunc(slices.Clone(rule.Rules()), func(r rule.Rule) bool { return r.Analyzer == nil })

func newCache(t *testing.T) *cache.Cache {
	t.Helper()
	t.Setenv(cachedir.Variable, t.TempDir())
	store, err := cache.Open()
	testenv.Must(t, err)
	return store
}

func newJob(t *testing.T, dir string, store *cache.Cache, patterns ...string) driver.Job {
	t.Helper()
	set, err := source.Open(source.Request{Dir: dir, Patterns: patterns})
	testenv.Must(t, err)
	return driver.Job{
		Packages: set.Selected, Tests: true, Cache: store,
		Facts: driver.Step{Analyzer: bundle.New(nil, allRules), Key: "facts"},
		Analyzer: func(*source.Package) (driver.Step, error) {
			return driver.Step{Analyzer: bundle.New(allRules, allRules), Key: "all"}, nil
		},
	}
}

func spell(path string, outcome bundle.Outcome) []string {
	var lines []string
	for _, d := range outcome {
		lines = append(lines, fmt.Sprintf("%s/%s: %s (%s) %v %v %v", path, d.Location(), d.Message, d.Rule, d.Ignored, d.Related, d.Fix))
	}
	return lines
}

func findings(t *testing.T, job driver.Job) []string {
	t.Helper()
	units, err := driver.Run(t.Context(), job)
	testenv.Must(t, err)
	var lines []string
	for _, u := range units {
		var outcome bundle.Outcome
		testenv.Must(t, json.Unmarshal(u.Result, &outcome))
		lines = append(lines, spell(u.Package.ImportPath, outcome)...)
	}
	slices.Sort(lines)
	return lines
}

// oracle has go/packages load everything from source and the stock checker run
// the same analyzers, on the variants that go vet would.
func oracle(t *testing.T, dir string, flags []string, patterns ...string) []string {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir, Tests: true, BuildFlags: flags}, patterns...)
	testenv.Must(t, err)
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the oracle cannot load the module")
	}
	roots := slices.DeleteFunc(slices.Clone(loaded), func(p *packages.Package) bool {
		return strings.HasSuffix(p.ID, ".test") ||
			slices.ContainsFunc(loaded, func(q *packages.Package) bool { return q.ID == p.ID+" ["+p.ID+".test]" })
	})
	graph, err := checker.Analyze([]*analysis.Analyzer{bundle.New(allRules, allRules)}, roots, nil)
	testenv.Must(t, err)
	var lines []string
	for _, act := range graph.Roots {
		testenv.Must(t, act.Err)
		lines = append(lines, spell(strings.TrimSuffix(act.Package.PkgPath, "_test"), act.Result.(bundle.Outcome))...)
	}
	slices.Sort(lines)
	return lines
}

func TestFindingsEqualTheStockCheckers(t *testing.T) {
	dir, store := testenv.Unpack(t, "../../testdata/planted.txtar"), newCache(t)
	flags := []string{"-tags=extra"}
	want := oracle(t, dir, flags, "./...")
	check := func(name string) {
		job := newJob(t, dir, store)
		job.BuildFlags = flags
		if diff := cmp.Diff(want, findings(t, job)); diff != "" || len(want) < 50 {
			t.Errorf("%s, of %d findings (-checker +driver):\n%s", name, len(want), diff)
		}
	}
	check("cold")
	check("warm")

	vendor := exec.CommandContext(t.Context(), "go", "mod", "vendor")
	vendor.Dir = dir
	testenv.Must(t, vendor.Run())
	testenv.Must(t, os.RemoveAll(filepath.Join(dir, "dep")))
	check("vendored")
}

// The stock checker keeps every dependency's syntax and IR in memory, which for
// a large project is more than a machine has. Name some of its packages:
//
//	ORACLE_DIR=path/to/module ORACLE_PACKAGES='./a/... ./b' go test ./internal/driver -run Project
func TestFindingsEqualTheStockCheckersOnAProject(t *testing.T) {
	dir, patterns := os.Getenv("ORACLE_DIR"), strings.Fields(os.Getenv("ORACLE_PACKAGES"))
	if dir == "" {
		var err error
		dir, err = filepath.Abs("../..")
		testenv.Must(t, err)
		patterns = []string{"./internal/parallel"}
	}
	got := findings(t, newJob(t, dir, nil, patterns...))
	t.Logf("%d findings", len(got))
	if diff := cmp.Diff(oracle(t, dir, nil, patterns...), got); diff != "" {
		t.Errorf("(-checker +driver):\n%s", diff)
	}
}
