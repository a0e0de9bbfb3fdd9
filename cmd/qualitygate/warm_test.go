package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// forms has what each file of a module can be; "" is absent. The first forms
// together are a module that loads. Nothing imports the standard library, so
// that a run without a cache is quick.
var forms = []struct {
	file  string
	texts []string
}{
	{"go.mod", []string{
		"module example.com/m\ngo 1.24\nrequire example.com/dep v0.0.0\nreplace example.com/dep => ./dep1\n",
		"module example.com/m\ngo 1.21\nrequire example.com/dep v0.0.0\nreplace example.com/dep => ./dep1\n",
		"module example.com/m\ngo 1.24\nrequire example.com/dep v0.0.0\nreplace example.com/dep => ./dep2\n",
	}},
	{"dep1/go.mod", []string{"module example.com/dep\ngo 1.20\n"}},
	{"dep2/go.mod", []string{"module example.com/dep\ngo 1.20\n"}},
	{"dep1/dep.go", []string{
		"package dep\ntype T struct{ N int }\nfunc (T) Get() int { println(); return 1 }\n",
		"package dep\ntype T struct{ N int }\nfunc (t T) Get() int { return t.N + 1 }\n",
		"package dep\ntype T struct{\n// Deprecated: no.\nN int }\nfunc (T) Get() int { println(); return 1 }\n",
	}},
	{"dep2/dep.go", []string{"package dep\ntype T struct{ N int }\n// Deprecated: no.\nfunc (T) Get() int { println(); return 1 }\n"}},
	{"base/base.go", []string{
		"package base\nimport \"example.com/dep\"\nvar V dep.T\nfunc F(n int) int { println(n); return n }\nfunc G() {}\n",
		"package base\nimport \"example.com/dep\"\n\n\nvar V dep.T\nfunc F(n int) int { return n * 2 }\nfunc G() {}\n",
		"package base\nimport \"example.com/dep\"\nvar V dep.T\n// Deprecated: no.\nfunc F(n int) int { n = n; return n }\nfunc G() {}\n",
		"package base\nimport \"example.com/dep\"\nvar V dep.T\nfunc F(n string) int { return 1 }\nfunc G() {}\n",
	}},
	{"base/extra.go", []string{"", "//go:build extra\n\npackage base\nfunc idle_one() {}\n", "package base\nfunc idle_one() {}\n",
		"package base\nimport _ \"example.com/m/side\"\n"}},
	{"base/base_test.go", []string{"", "package base\nvar _ = idle_two\nfunc idle_two() {}\n", "package base_test\nimport \"example.com/m/top\"\nfunc init() { top.Run(1) }\n"}},
	{"base/asm.s", []string{"", "// +build bad!\n"}},
	{"side/side.go", []string{"package side\n", "// Deprecated: no.\npackage side\n"}},
	{"top/top.go", []string{
		"package top\nimport \"example.com/m/base\"\nfunc Run(n int) int {\nbase.F(n)\nbase.V.Get()\nfor _, v := range []int{n} { go func() { println(v) }() }\nreturn base.V.N }\n",
		"package top\nimport \"example.com/m/base\"\nfunc Run(n int) int {\n//lint:ignore SA4017,SA1019 known\nbase.F(n)\nreturn n }\n",
	}},
	{"staticcheck.conf", []string{"", "checks = [\"all\"]\n", "checks = [\"inherit\", \"-SA1019\"]\n", "checks = [\"ST1003\"]\ninitialisms = [\"RUN\"]\n"}},
	{".qualitygate.yaml", []string{"", "skip: [SA4017, gate]\n", "exclude: [base]\n", "skip: [staticcheck]\n",
		"extends: [team.yaml]\n", "extends: [team.yaml]\ntargets: [{goos: linux}, {goos: windows, tags: [extra]}]\n", "extends: [team.yaml]\ntargets: auto\n",
		"extends: [team.yaml]\noverrides: [{paths: [top], warn: [lll], linters: {settings: {lll: {line-length: 20}}}}]\n"}},
	{"team.yaml", []string{
		"linters: {enable: [lll], settings: {lll: {line-length: 40}}}\n",
		"linters: {enable: [lll, mnd], settings: {govet: {enable: [shadow]}, staticcheck: {checks: [all]}}}\n",
		"linters: {enable: [mnd], settings: {mnd: {ignored-numbers: ['2']}, govet: {settings: {printf: {funcs: [F]}}}}}\nformatters: {enable: [gofmt]}\n",
		"overrides: [{paths: [base], skip: [staticcheck], complexity: {cyclomatic: 1}}]\n",
	}},
	{"top/top_windows.go", []string{"", "package top\nfunc idle_three(n int) { n = n }\n", "package top\nvar _ = Run\n"}},
}

func TestAfterAnyEditAWarmRunEqualsOneWithoutACache(t *testing.T) {
	t.Parallel()
	dir, store := t.TempDir(), t.TempDir()
	put := func(file, text string) {
		path := filepath.Join(dir, file)
		testenv.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		testenv.Must(t, os.WriteFile(path, []byte(text), 0o666))
		if text == "" {
			testenv.Must(t, os.Remove(path))
		}
		// Times must not matter, and a listing is only kept if its files are at rest.
		for _, p := range []string{path, filepath.Dir(path)} {
			_ = os.Chtimes(p, time.Time{}, time.Unix(1e9, 0))
		}
	}
	run := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "qualitygate", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "QUALITYGATE_CACHE="+store)
		out, err := cmd.CombinedOutput()
		return fmt.Sprint(string(out), err)
	}
	for _, f := range forms {
		put(f.file, f.texts[0])
	}
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]bool{}
	for step := range 120 {
		f := forms[random.IntN(len(forms))]
		if step%3 == 0 { // the configs and the file for another target
			f = forms[len(forms)-1-random.IntN(3)]
		}
		form := random.IntN(len(f.texts))
		put(f.file, f.texts[form])
		args := [][]string{{}, {}, {}, {"--tags", "extra"}, {"./top"}}[random.IntN(5)]
		warm := run(args...)
		if diff := cmp.Diff(run(append(args, "--no-cache")...), warm); diff != "" {
			t.Fatalf("step %d, form %d of %s, %q (-no cache +warm):\n%s", step, form, f.file, args, diff)
		}
		seen[warm] = true
	}
	if len(seen) < 50 {
		t.Errorf("the edits gave only %d different reports", len(seen))
	}
}
