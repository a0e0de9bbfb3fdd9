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
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

func (j job) wantError(t *testing.T, want string) {
	t.Helper()
	units, err := driver.Run(t.Context(), j.Job)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
	if last := units[len(units)-1]; last.Results[0].Complete {
		t.Errorf("%s counts as checked", last.Package.ImportPath)
	}
}

// An analyzer that runs on base is the moment for someone else to empty the
// cache and edit a dependency, whose files the snapshot does not keep.
func TestAnEditDuringTheRunIsAnErrorAndNoStaleResult(t *testing.T) {
	const dep = "package dep\n\ntype Till struct{}\n"
	for _, text := range []string{dep + "var More int\n", ""} {
		dir, store := chain(t), newCache(t)
		write(t, dir, "go.mod", "module example.com/chain\n\ngo 1.24\n\nrequire example.com/dep v0.0.0\n\nreplace example.com/dep => ./dep\n")
		write(t, dir, "dep/go.mod", "module example.com/dep\n")
		write(t, dir, "dep/dep.go", dep)
		write(t, dir, "base/base.go", "package base\n\nimport _ \"example.com/dep\"\n")
		write(t, dir, "mid/mid.go", "package mid\n\nimport (\n_ \"example.com/chain/base\"\n\"example.com/dep\"\n)\n\nvar _ dep.Till\n")
		newJob(t, in(dir, "./base"), store, linters(rule.Types, blocks)).findings(t)

		meddler := &analysis.Analyzer{Name: "meddler", Run: func(pass *analysis.Pass) (any, error) {
			for _, path := range entriesWith(t, "Till") {
				testenv.Must(t, os.Remove(path))
			}
			if write(t, dir, "dep/dep.go", text); text == "" {
				return nil, os.Remove(filepath.Join(dir, "dep", "dep.go"))
			}
			return nil, nil
		}}
		j := newJob(t, in(dir, "./base", "./mid"), store, append(linters(rule.Types, blocks), linters(rule.Syntax, meddler)...))
		j.Checks = func(pkg *source.Package) []*driver.Check {
			if pkg.Name() == "base" {
				return j.plan.Checks
			}
			return j.plan.Checks[:1]
		}
		j.wantError(t, "example.com/dep changed while it was being checked")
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
		newJob(t, in(dir), store, linters(rule.Types, blocks)).findings(t)
		if got := entriesWith(t, dir); len(got) != want {
			t.Errorf("with files %v old, %d entries name the checkout, want %d", age, len(got), want)
		}
	}
}

func TestAnAnalyzerThatFailsLeavesItsPackageUnchecked(t *testing.T) {
	failing := &analysis.Analyzer{Name: "failing", Run: func(*analysis.Pass) (any, error) { return nil, errors.New("no") }}
	needy := &analysis.Analyzer{Name: "needy", Requires: []*analysis.Analyzer{failing}}
	newJob(t, in(chain(t), "./base"), nil, linters(rule.Types, needy)).wantError(t, "analyzer failing failed on package example.com/chain/base: no")

	dir := chain(t)
	write(t, dir, "base/more.go", "package base\n\nvar Free int = \"\"\n")
	newJob(t, in(dir, "./mid"), nil, linters(rule.Types, failing)).
		wantError(t, "example.com/chain/mid was not fully analysed, because a package that it imports has errors")
}

type opaque struct{ text string }

func (*opaque) AFact() {}

type oneWay struct{}

func (*oneWay) AFact()                         {}
func (*oneWay) MarshalBinary() ([]byte, error) { return []byte("x"), nil }
func (*oneWay) UnmarshalBinary([]byte) error   { return errors.New("no way back") }

func TestAFactThatCannotTravelIsAnError(t *testing.T) {
	for _, c := range []struct {
		declared, fact analysis.Fact
		want           string
	}{
		{new(opaque), &opaque{"lost"}, "has no exported fields"},
		{new(opaque), new(mark), "*driver_test.mark is not among its FactTypes"},
		{new(oneWay), new(oneWay), "no way back"},
	} {
		a := &analysis.Analyzer{Name: "stater", FactTypes: []analysis.Fact{c.declared}, Run: func(pass *analysis.Pass) (any, error) {
			pass.ExportPackageFact(c.fact)
			pass.AllPackageFacts()
			return nil, nil
		}}
		newJob(t, in(chain(t), "./mid"), nil, linters(rule.Types, a)).wantError(t, c.want)
	}
}

func TestMorePackagesThanFitOnACommandLineAreAllChecked(t *testing.T) {
	const packages = 250
	dir := chain(t)
	for i := range packages {
		write(t, dir, fmt.Sprintf("many/%0100d/p.go", i), "package p\n")
	}
	units, err := driver.Run(t.Context(), newJob(t, in(dir, "./many/..."), nil, linters(rule.Types, environment)).Job)
	if err != nil || len(units) != packages {
		t.Errorf("%d units, error %v", len(units), err)
	}
}

func TestSourcePastTheLimitsIsNotTypeChecked(t *testing.T) {
	dir := chain(t)
	write(t, dir, "base/deep.go", "package base\n\nfunc deep() "+strings.Repeat("{", 2000)+strings.Repeat("}", 2000)+"\n")
	newJob(t, in(dir), nil, linters(rule.Types, blocks)).wantError(t, "deep.go:3:1: the declaration nests braces more than")
	write(t, dir, "base/deep.go", "package base\n\nvar _ int\n")
	testenv.Must(t, os.Truncate(filepath.Join(dir, "base", "deep.go"), source.MaxFileSize+1))
	newJob(t, in(dir), nil, linters(rule.Types, blocks)).wantError(t, "the limit is 32 MiB")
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
	j := newJob(t, in(dir, "./base"), nil, linters(rule.Types, blocks))
	j.BuildFlags = []string{"-overlay=overlay.json"}
	j.wantError(t, "extra.go")
}

func goroot(t *testing.T) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	testenv.Must(t, err)
	return strings.TrimSpace(string(out))
}
