package driver_test

import (
	"context"
	"errors"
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

// analysed gives the names of the packages on which a run really ran an analyzer.
func analysed(t *testing.T, dir string, store *cache.Cache, patterns ...string) string {
	t.Helper()
	var mu sync.Mutex
	var names []string
	watch := func(step driver.Step) driver.Step {
		a, run := *step.Analyzer, step.Analyzer.Run
		a.Run = func(pass *analysis.Pass) (any, error) {
			mu.Lock()
			names = append(names, pass.Pkg.Name())
			mu.Unlock()
			return run(pass)
		}
		return driver.Step{Analyzer: &a, Key: step.Key}
	}
	job := newJob(t, dir, store, patterns...)
	plain := job.Analyzer
	job.Facts = watch(job.Facts)
	job.Analyzer = func(pkg *source.Package) (driver.Step, error) {
		step, err := plain(pkg)
		return watch(step), err
	}
	if diff := cmp.Diff(findings(t, newJob(t, dir, nil, patterns...)), findings(t, job)); diff != "" {
		t.Errorf("(-without cache +with):\n%s", diff)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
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
	if len(entries) < 9 {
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
	want := findings(t, newJob(t, dir, nil))
	for range 4 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			if diff := cmp.Diff(want, findings(t, newJob(t, dir, store))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAnInterruptedRunIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	job := newJob(t, chain(t), nil)
	job.Analyzer = func(*source.Package) (driver.Step, error) {
		cancel()
		return driver.Step{}, nil
	}
	if _, err := driver.Run(ctx, job); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
