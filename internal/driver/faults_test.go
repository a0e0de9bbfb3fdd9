package driver_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

func wantError(t *testing.T, job driver.Job, want string) {
	t.Helper()
	units, err := driver.Run(t.Context(), job)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
	if last := units[len(units)-1]; last.Complete {
		t.Errorf("%s counts as checked", last.Package.ImportPath)
	}
}

// only gives a job with one analyzer, which also makes the facts.
func only(t *testing.T, dir string, a *analysis.Analyzer, patterns ...string) driver.Job {
	t.Helper()
	job := newJob(t, dir, nil, patterns...)
	job.Facts = driver.Step{Analyzer: a}
	job.Analyzer = func(*source.Package) (driver.Step, error) { return job.Facts, nil }
	return job
}

// The analyzer is chosen just before a package is read, which is the moment for
// someone else to empty the cache and edit a file.
func TestAnEditDuringTheRunIsAnErrorAndNoStaleResult(t *testing.T) {
	const mid = "package mid\n\nimport \"example.com/chain/base\"\n\nvar Till base.Till\n"
	const till = "package base\n\ntype Till struct{}\n\nfunc (Till) Open() { println() }\n"
	for _, c := range []struct{ file, text, want string }{
		{"mid/mid.go", mid + "var More int\n", "example.com/chain/mid changed while it was being checked"},
		{"mid/mid.go", "", "example.com/chain/mid changed while it was being checked"},
		{"base/base.go", till + "var More int\n", "changed while it was being checked"},
		{"top/top.go", "", "top.go"},
	} {
		dir, store := chain(t), newCache(t)
		write(t, dir, "base/base.go", till)
		write(t, dir, "mid/mid.go", mid)
		write(t, dir, "top/top.go", "package top\n\nimport \"example.com/chain/mid\"\n\nfunc Use() { mid.Till.Open() }\n")
		findings(t, newJob(t, dir, store, "./mid"))
		payloads := entriesWith(t, "Till")

		job := newJob(t, dir, store, "./top")
		plain := job.Analyzer
		job.Analyzer = func(pkg *source.Package) (driver.Step, error) {
			for _, path := range payloads {
				// Export data names other packages only, so mid's is the one that names base.
				if data, _ := os.ReadFile(path); c.file != "base/base.go" || !strings.Contains(string(data), "chain/base") {
					_ = os.Remove(path)
				}
			}
			if write(t, dir, c.file, c.text); c.text == "" {
				_ = os.Remove(filepath.Join(dir, c.file))
			}
			return plain(pkg)
		}
		wantError(t, job, c.want)
	}
}

// entriesWith gives the cache's files that hold a text.
func entriesWith(t *testing.T, text string) []string {
	t.Helper()
	all, err := filepath.Glob(filepath.Join(os.Getenv(cachedir.Variable), "results", "?", "*"))
	testenv.Must(t, err)
	var paths []string
	for _, path := range all {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestAListingIsNotKeptWhileItsFilesMayStillChange(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=readonly") // with an overlay, none is ever kept
	for age, want := range map[time.Duration]int{-time.Hour: 0, time.Hour: 1} {
		dir, store := chain(t), newCache(t)
		paths, _ := filepath.Glob(filepath.Join(dir, "*", "*.go"))
		for _, path := range append(paths, filepath.Join(dir, "go.mod")) {
			testenv.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
			testenv.Must(t, os.Chtimes(filepath.Dir(path), time.Time{}, time.Now().Add(-time.Hour)))
		}
		findings(t, newJob(t, dir, store))
		if got := entriesWith(t, dir); len(got) != want {
			t.Errorf("with files %v old, %d entries name the checkout, want %d", age, len(got), want)
		}
	}
}

func TestAnAnalyzerThatFailsLeavesItsPackageUnchecked(t *testing.T) {
	failing := &analysis.Analyzer{Name: "failing", Run: func(*analysis.Pass) (any, error) { return nil, errors.New("no") }}
	wantError(t, only(t, chain(t), &analysis.Analyzer{Name: "needy", Requires: []*analysis.Analyzer{failing}}, "./base"), "no")
	wantError(t, only(t, chain(t), &analysis.Analyzer{Name: "fragile", Run: func(*analysis.Pass) (any, error) { panic("boom") }}, "./base"),
		"panicked on package example.com/chain/base: boom")

	dir := chain(t)
	write(t, dir, "base/more.go", "package base\n\nvar Free int = \"\"\n")
	wantError(t, only(t, dir, failing, "./mid"), "example.com/chain/mid was not fully analysed, because a package that it imports has errors")
}

type depth struct{ Imports int }

func (*depth) AFact() {}

func TestFactsAboutPackagesReachTheirImporters(t *testing.T) {
	a := &analysis.Analyzer{Name: "depth", FactTypes: []analysis.Fact{new(depth)}, Run: func(pass *analysis.Pass) (any, error) {
		var own depth
		for _, imported := range pass.Pkg.Imports() {
			if pass.ImportPackageFact(imported, &own) {
				own.Imports++
			}
		}
		pass.ExportPackageFact(&own)
		pass.Reportf(pass.Files[0].Package, "a diagnostic is no part of the result")
		return own.Imports, nil
	}}
	units, err := driver.Run(t.Context(), only(t, chain(t), a, "./top"))
	testenv.Must(t, err)
	if got, _ := json.Marshal(units[0].Result); string(got) != "2" {
		t.Errorf("top is %s imports deep, want 2", got)
	}
}

func TestMorePackagesThanFitOnACommandLineAreAllChecked(t *testing.T) {
	const packages = 250
	dir := chain(t)
	for i := range packages {
		write(t, dir, fmt.Sprintf("many/%0100d/p.go", i), "package p\n")
	}
	units, err := driver.Run(t.Context(), only(t, dir, nil, "./many/..."))
	if err != nil || len(units) != packages {
		t.Errorf("%d units, error %v", len(units), err)
	}
}

func TestSourcePastTheLimitsIsNotTypeChecked(t *testing.T) {
	dir := chain(t)
	write(t, dir, "base/deep.go", "package base\n\nfunc deep() "+strings.Repeat("{", 2000)+strings.Repeat("}", 2000)+"\n")
	wantError(t, newJob(t, dir, nil), "deep.go:3:1: the declaration nests braces more than")
	write(t, dir, "base/deep.go", "package base\n\nvar _ int\n")
	testenv.Must(t, os.Truncate(filepath.Join(dir, "base", "deep.go"), source.MaxFileSize+1))
	wantError(t, newJob(t, dir, nil), "the limit is 32 MiB")
}

func TestAFileThatExistsOnlyInAnOverlayIsAnError(t *testing.T) {
	t.Setenv("GOMODCACHE", t.TempDir()) // which may hold GOROOT, and takes no overlay
	dir := chain(t)
	out, err := json.Marshal(map[string]any{"Replace": map[string]string{
		filepath.Join(goroot(t), "src", "cmp", "extra.go"): filepath.Join(dir, "extra.txt"),
	}})
	testenv.Must(t, err)
	write(t, dir, "overlay.json", string(out))
	write(t, dir, "extra.txt", "package cmp\n")
	write(t, dir, "base/more.go", "package base\n\nimport _ \"cmp\"\n")
	job := newJob(t, dir, nil, "./base")
	job.BuildFlags = []string{"-overlay=overlay.json"}
	wantError(t, job, "extra.go")
}

func goroot(t *testing.T) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	testenv.Must(t, err)
	return strings.TrimSpace(string(out))
}
