package driver_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

const base = `package base

func Price(n int) int {
	println(n)
	return n
}
`

// chain writes a module in which top imports mid, and mid imports base.
func chain(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "go.mod", "module example.com/chain\n\ngo 1.24\n")
	write(t, dir, "base/base.go", base)
	write(t, dir, "mid/mid.go", "package mid\n\nimport \"example.com/chain/base\"\n\nfunc Total() { base.Price(1) }\n")
	write(t, dir, "top/top.go", "package top\n\nimport \"example.com/chain/mid\"\n\nfunc unused() { mid.Total() }\n")
	return dir
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	testenv.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

func newCache(t *testing.T) *cache.Cache {
	t.Helper()
	t.Setenv(cachedir.Variable, t.TempDir())
	store, err := cache.Open()
	testenv.Must(t, err)
	return store
}

// stockRules gives those of vet and staticcheck, also the ones that are off by default.
func stockRules() []bundle.Enabled {
	var enabled []bundle.Enabled
	for _, r := range rule.Rules() {
		if r.Analyzer != nil {
			r.Maker = rule.Fixed(func() *analysis.Analyzer { return r.Analyzer })
			enabled = append(enabled, bundle.Enabled{Rule: r})
		}
	}
	return enabled
}

// linters makes a rule of each analyzer.
func linters(needs rule.Needs, analyzers ...*analysis.Analyzer) []bundle.Enabled {
	var enabled []bundle.Enabled
	for _, a := range analyzers {
		maker := rule.Fixed(func() *analysis.Analyzer { return a })
		enabled = append(enabled, bundle.Enabled{Rule: rule.Rule{Name: a.Name, Group: rule.Linters, Needs: needs, Maker: maker}})
	}
	return enabled
}

// A job is the driver's, with one plan for all its packages.
type job struct {
	driver.Job
	plan *bundle.Plan
}

func newJob(t *testing.T, req source.Request, store *cache.Cache, rules []bundle.Enabled) job {
	t.Helper()
	set, err := source.Open(req)
	testenv.Must(t, err)
	plan, err := bundle.NewBuilder(&set.Snapshot).Plan(req.Dir, rules)
	testenv.Must(t, err)
	return job{driver.Job{
		Packages: set.Selected, Tests: true, Cache: store,
		Checks: func(*source.Package) []*driver.Check { return plan.Checks },
	}, plan}
}

func in(dir string, patterns ...string) source.Request {
	return source.Request{Dir: dir, Patterns: patterns}
}

func spell(t *testing.T, plan *bundle.Plan, path string, results []driver.Result) []string {
	t.Helper()
	outcome, err := plan.Outcome(results)
	testenv.Must(t, err)
	var lines []string
	for _, d := range outcome.Diagnostics {
		line := fmt.Sprintf("%s/%s: %s (%s)", path, d.Location(), d.Message, d.Rule)
		if d.Ignored || d.Related != nil || d.Fixes != nil {
			line += fmt.Sprint(" ", d.Ignored, d.Related, d.Fixes)
		}
		lines = append(lines, line)
	}
	return lines
}

// try gives the findings, one a line, and what went wrong.
func (j job) try(t *testing.T) ([]string, error) {
	t.Helper()
	units, err := driver.Run(t.Context(), j.Job)
	var lines []string
	for _, u := range units {
		lines = append(lines, spell(t, j.plan, u.Package.ImportPath, u.Results)...)
	}
	slices.Sort(lines)
	return lines, err
}

func (j job) findings(t *testing.T) []string {
	t.Helper()
	lines, err := j.try(t)
	testenv.Must(t, err)
	return lines
}

// stock has go/packages load everything from source, and the stock checker run
// the analyzers on the variants that go vet would.
func stock(t *testing.T, dir string, flags, patterns []string, analyzers []*analysis.Analyzer) []*checker.Action {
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

	graph, err := checker.Analyze(analyzers, roots, nil)
	testenv.Must(t, err)
	for _, act := range graph.Roots {
		testenv.Must(t, act.Err)
	}
	return graph.Roots
}

// oracle gives the findings of the job's analyzers under the stock checker.
func (j job) oracle(t *testing.T, dir string, patterns ...string) []string {
	t.Helper()
	var analyzers []*analysis.Analyzer
	for _, c := range j.plan.Checks {
		analyzers = append(analyzers, c.Analyzers...)
	}
	outputs := map[*packages.Package]map[*analysis.Analyzer]driver.Output{}
	for _, act := range stock(t, dir, j.BuildFlags, patterns, analyzers) {
		if outputs[act.Package] == nil {
			outputs[act.Package] = map[*analysis.Analyzer]driver.Output{}
		}
		outputs[act.Package][act.Analyzer] = driver.Output{Result: act.Result, Diagnostics: act.Diagnostics}
	}

	var lines []string
	for p, byAnalyzer := range outputs {
		pass := &analysis.Pass{Fset: p.Fset, Files: p.Syntax, OtherFiles: p.OtherFiles, IgnoredFiles: p.IgnoredFiles, Module: new(analysis.Module)}
		var results []driver.Result
		for _, c := range j.plan.Checks {
			var own []driver.Output
			for _, a := range c.Analyzers {
				own = append(own, byAnalyzer[a])
			}
			data, err := json.Marshal(c.Collect(pass, own))
			testenv.Must(t, err)
			results = append(results, driver.Result{Data: data, Complete: true})
		}
		lines = append(lines, spell(t, j.plan, strings.TrimSuffix(p.PkgPath, "_test"), results)...)
	}
	slices.Sort(lines)
	return lines
}
