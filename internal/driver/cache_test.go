package driver_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// A watch records on which packages analyzers really run.
type watch struct {
	mu   sync.Mutex
	runs []string
}

// over gives substitutes for the job's analyzers and producers that name reports.
func (w *watch) over(j job, name func(*analysis.Pass) string) driver.Substitutes {
	substitutes := driver.Substitutes{}
	add := func(a *analysis.Analyzer) {
		substitutes[a] = func(pass *analysis.Pass) (any, error) {
			w.mu.Lock()
			w.runs = append(w.runs, name(pass))
			w.mu.Unlock()
			return a.Run(pass)
		}
	}
	for _, c := range j.plan.Checks {
		for _, a := range c.Analyzers {
			add(a)
		}
		for _, p := range c.Producers {
			add(p.Analyzer)
		}
	}
	return substitutes
}

func (w *watch) String() string {
	slices.Sort(w.runs)
	return strings.Join(slices.Compact(w.runs), " ")
}

// analysed gives the names of the packages on which vet or staticcheck ran.
func analysed(t *testing.T, dir string, store *cache.Cache, patterns ...string) string {
	t.Helper()
	var w watch
	j := newJob(t, in(dir, patterns...), store, stockRules())
	j.Substitutes = w.over(j, func(pass *analysis.Pass) string { return pass.Pkg.Name() })
	if diff := cmp.Diff(newJob(t, in(dir, patterns...), nil, stockRules()).findings(t), j.findings(t)); diff != "" {
		t.Errorf("(-without cache +with):\n%s", diff)
	}
	return w.String()
}

// ran gives the analyzers that ran for the top package, each with its package.
func ran(t *testing.T, dir string, store *cache.Cache, rules []bundle.Enabled) (string, error) {
	t.Helper()
	var w watch
	j := newJob(t, in(dir, "./top"), store, rules)
	j.Substitutes = w.over(j, func(pass *analysis.Pass) string { return pass.Analyzer.Name + ":" + pass.Pkg.Name() })
	_, err := j.try(t)
	return w.String(), err
}

func TestOneMoreLinterRunsOnlyThatLinter(t *testing.T) {
	dir, store := chain(t), newCache(t)
	analysed(t, dir, store)
	rules := stockRules()
	for _, step := range []struct {
		more []bundle.Enabled
		want string
	}{
		{linters(rule.Syntax, environment), "environment:top"},
		{linters(rule.Types, blocks), "blocks:top ctrlflow:top"},
		{linters(rule.Types, registry), "registry:base registry:mid registry:top"},
		{nil, ""},
	} {
		rules = append(rules, step.more...)
		if got, err := ran(t, dir, store, rules); got != step.want || err != nil {
			t.Errorf("ran %q, error %v; want %q", got, err, step.want)
		}
	}
}

func TestAFailingAnalyzerSpoilsOnlyItsOwnEntries(t *testing.T) {
	dir, store := chain(t), newCache(t)
	fragile := marker("")
	fragile.Run = func(pass *analysis.Pass) (any, error) {
		if pass.Pkg.Name() == "mid" {
			panic("boom")
		}
		return nil, nil
	}
	rules := linters(rule.Types, fragile, registry)
	for _, want := range []string{"marker:base marker:mid registry:base registry:mid registry:top", "marker:mid"} {
		got, err := ran(t, dir, store, rules)
		if got != want || fmt.Sprint(err) != "analyzer marker panicked on package example.com/chain/mid: boom" {
			t.Errorf("ran %q, error %v; want %q", got, err, want)
		}
	}
}

func TestAnEditToAnImportsBodyRunsOnlyTheRulesThatReadIt(t *testing.T) {
	dir, store := chain(t), newCache(t)
	rules := linters(rule.Types, blocks, registry, environment)
	rules[2].ReadsImports = true
	_, err := ran(t, dir, store, rules)
	testenv.Must(t, err)

	write(t, dir, "base/base.go", "\n"+base)
	want := "ctrlflow:base environment:top registry:base"
	if got, err := ran(t, dir, store, rules); got != want || err != nil {
		t.Errorf("ran %q, error %v; want %q", got, err, want)
	}
}

func TestAnEditReachesOnlyThePackagesThatItAffects(t *testing.T) {
	dir, store := chain(t), newCache(t)
	for _, step := range []struct{ name, base, want string }{
		{"cold", base, "base mid top"},
		{"nothing changed", base, ""},
		{"a body and all lines changed", "\n\n" + strings.Replace(base, "println(n)", "println(n, n)\n", 1), "base"},
		{"an unexported function", base + "func more() { println() }\n", "base"},
		{"an exported function", base + "func More() { println() }\n", "base mid"},
		{"a fact: Price is now pure", strings.Replace(base, "println(n)", "n *= 2", 1), "base mid top"},
		{"taken back", base, ""},
	} {
		write(t, dir, "base/base.go", step.base)
		if got := analysed(t, dir, store); got != step.want {
			t.Errorf("%s: analysed %q, want %q", step.name, got, step.want)
		}
	}
	if got := analysed(t, dir, store, "./top"); got != "" {
		t.Errorf("one package after all: analysed %q", got)
	}
}

func TestTheCacheServesAnotherCheckout(t *testing.T) {
	store := newCache(t)
	analysed(t, chain(t), store)
	if got := analysed(t, chain(t), store); got != "" {
		t.Errorf("analysed %q again", got)
	}
}

func TestAnyDamagedEntryIsAMiss(t *testing.T) {
	dir, store := chain(t), newCache(t)
	analysed(t, dir, store)
	var entries []string
	testenv.Must(t, filepath.WalkDir(os.Getenv(cachedir.Variable), func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			entries = append(entries, path)
		}
		return err
	}))
	if len(entries) < 6 {
		t.Fatalf("only %d entries", len(entries))
	}
	for i, path := range entries {
		data, err := os.ReadFile(path)
		testenv.Must(t, err)
		data[len(data)-1] ^= 1
		testenv.Must(t, os.WriteFile(path, data[:len(data)-i%2*len(data)/2], 0o666))
		// A new importer makes the run read every part of the cache.
		write(t, dir, "top/more.go", "package top\n\nimport \"example.com/chain/base\"\n\nfunc More() { base.Price(len(`"+path+"`)) }\n")
		analysed(t, dir, store)
	}
}

func TestConcurrentRunsShareOneCache(t *testing.T) {
	dir, store := chain(t), newCache(t)
	want := newJob(t, in(dir), nil, stockRules()).findings(t)
	for range 4 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			if diff := cmp.Diff(want, newJob(t, in(dir), store, stockRules()).findings(t)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnInterruptedRunDoesNotWaitForItsAnalyzers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	endless := &analysis.Analyzer{Name: "endless", Run: func(*analysis.Pass) (any, error) {
		cancel()
		<-t.Context().Done()
		return nil, nil
	}}
	if _, err := driver.Run(ctx, newJob(t, in(chain(t)), nil, linters(rule.Types, endless)).Job); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
