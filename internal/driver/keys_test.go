//go:build unix

package driver_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// keyed is a project of which top has tests, embeds files, and imports a module beside it.
var keyed = map[string]string{
	"m/go.mod":            "module m\n\ngo 1.24\n\nrequire dep v0.0.0\n\nreplace dep => ../dep\n",
	"m/base/base.go":      "package base\n\nfunc Price() int { return 1 }\n",
	"m/base/notes.txt":    "",
	"m/never/never.go":    "//go:build never\n\npackage never\n",
	"m/top/top.go":        "package top\n\nimport (\n\t\"dep/x/lib\"\n\t\"m/base\"\n)\n\nvar _ = base.Price() + lib.N\n",
	"m/top/top_test.go":   "package top\n\nfunc helper() {}\n",
	"m/files/files.go":    "package files\n\nimport _ \"embed\"\n\n//go:embed all:a/*/c.txt\nvar text string\n",
	"m/files/a/b/c.txt":   "",
	"dep/go.mod":          "module dep\n\ngo 1.24\n",
	"dep/x/lib/lib.go":    "package lib\n\nconst N = 1\n\nfunc f() {}\n",
	"dep/x/lib/other.txt": "",
}

// A keyedRun tells which work a run has not found in the cache.
type keyedRun struct {
	t        *testing.T
	dir, log string
	mu       sync.Mutex
	analysed []string
}

// newKeyedRun has the go command note each use of go list.
func newKeyedRun(t *testing.T) *keyedRun {
	r := &keyedRun{t: t, dir: t.TempDir(), log: filepath.Join(t.TempDir(), "log")}
	for name, text := range keyed {
		write(t, r.dir, name, text)
	}
	path, err := exec.LookPath("go")
	testenv.Must(t, err)
	bin := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(bin, "go"), fmt.Appendf(nil, "#!/bin/sh\necho $1 >>'%s'\nexec '%s' \"$@\"\n", r.log, path), 0o777))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("GOFLAGS", "")
	newCache(t)
	return r
}

// age makes all files old, so that a listing is kept.
func (r *keyedRun) age() {
	testenv.Must(r.t, filepath.WalkDir(r.dir, func(path string, _ fs.DirEntry, _ error) error {
		_ = os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)) // a link may lead nowhere
		return nil
	}))
}

func (r *keyedRun) work(patterns ...string) string {
	r.analysed = nil
	notes := &analysis.Analyzer{Name: "notes", Doc: "notes", Run: func(pass *analysis.Pass) (any, error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.analysed = append(r.analysed, pass.Pkg.Name())
		pass.Reportf(pass.Files[0].Pos(), "seen")
		return nil, nil
	}}
	store, err := cache.Open()
	testenv.Must(r.t, err)
	_, err = newJob(r.t, in(filepath.Join(r.dir, "m"), patterns...), store, linters(rule.Types, notes)).try(r.t)

	slices.Sort(r.analysed)
	if log, _ := os.ReadFile(r.log); strings.Contains(string(log), "list") {
		r.analysed = append(r.analysed, "list")
	}
	if err != nil {
		r.analysed = append(r.analysed, "error")
	}
	testenv.Must(r.t, os.Remove(r.log))
	return strings.Join(r.analysed, " ")
}

func TestKeysHoldAllThatAResultDependsOnAndNoMore(t *testing.T) {
	r := newKeyedRun(t)
	r.age()
	r.work()
	// Each edit stays. The second word replaces the first, or is the text of a new file.
	for _, step := range []struct{ file, old, text, want string }{
		{"m/base/notes.txt", "", "x", ""},
		{"dep/x/lib/other.txt", "", "x", ""},
		{"m/base/base.go", "return 1", "return 2", "base"},
		{"m/base/base.go", "}\n", "}\n\nvar V int\n", "base top"},
		{"m/base/base.go", "base\n", "base\n\nimport ()\n", "base list"},
		{"m/base/base.go", "import ()", "import ( )", "base list"},
		{"m/base/base.go", "var V int\n", "var V int\n\nfunc TestA(int) {}\n", "base top"},
		{"m/base/never.go", "", "//go:build never\n\npackage base\n", "base list"},
		{"m/base/never.go", "base\n", "base\n\nvar X int\n", "base"},
		{"m/base/a.s", "", "// one\n", "base list"},
		{"m/base/a.s", "one", "two", "base list"},
		{"m/top/top_test.go", "helper()", "helper(int)", "top"},
		{"m/top/top_test.go", "}\n", "}\n\nfunc Testing() {}\n", "top list"},
		{"m/top/top_test.go", "Testing() {}", "Testing() { helper(1) }", "top"},
		{"m/top/top_test.go", "Testing", "Benchmarking", "top list"},
		{"m/top/top_test.go", "Benchmarking", "Fuzzy", "top list"},
		{"m/top/top_test.go", "Fuzzy()", "Fuzzy(int)", "top list"},
		{"dep/x/lib/lib.go", "f() {}", "f() { f() }", ""},
		{"dep/x/lib/lib.go", "N = 1", "N = 2", "top"},
		{"dep/x/lib/lib.go", "lib\n", "lib\n\nimport ()\n", "list"},
		{"dep/go.mod", "1.24", "1.23", "list"},
		{"m/go.sum", "", "\n", "list"},
		{"m/go.mod", "go 1.24", "go 1.25", "base files top list"},
		{"m/files/files.go", "var text", "var other", "files list"},
		{"m/files/a/b/c.txt", "", "x", ""},
		{"m/files/a/d/c.txt", "", "x", "list"},
		{"m/new/new.go", "", "package new\n", "new list"},
	} {
		text, _ := os.ReadFile(filepath.Join(r.dir, step.file))
		write(t, r.dir, step.file, strings.Replace(string(text), step.old, step.text, 1))
		r.age()
		if got := r.work(); got != step.want {
			t.Errorf("%v: got %q", step, got)
		}
	}
}

func TestKeysAreNotNeededWithoutACache(t *testing.T) {
	r := newKeyedRun(t)
	_, err := newJob(t, in(filepath.Join(r.dir, "m"), "./base"), nil, nil).try(t)
	testenv.Must(t, err)
}

func TestKeysHoldWhatTakesAPackageAway(t *testing.T) {
	r := newKeyedRun(t)
	r.age()
	r.work()
	for file, text := range map[string]string{"dep/x/go.mod": "module x\n", "m/files/a/go.mod": "module a\n", "m/base/bad.go": "packag", "dep/x/lib/bad.go": "packag"} {
		write(t, r.dir, file, text)
		r.age()
		for range 2 {
			if got := r.work(); !strings.HasSuffix(got, "list error") {
				t.Errorf("with %s: got %q", file, got)
			}
		}
		testenv.Must(t, os.Remove(filepath.Join(r.dir, file)))
	}
}

func TestKeysHoldTheFlagsAndWaitForFilesToRest(t *testing.T) {
	r := newKeyedRun(t)
	write(t, r.dir, "overlay.json", "{}")
	write(t, r.dir, "m/other.mod", keyed["m/go.mod"])
	r.age()
	r.work("./base")
	for flags, want := range map[string]string{"-tags=x": "list, ", "-overlay=../overlay.json": "list, list", "-modfile=other.mod": "list, list"} {
		t.Setenv("GOFLAGS", flags)
		if got := r.work("./base") + ", " + r.work("./base"); got != want {
			t.Errorf("with %s: got %q", flags, got)
		}
	}

	t.Setenv("GOFLAGS", "")
	for _, name := range []string{"m/go.mod", "m/base", "m/base/base.go", "dep/x", "dep/x/lib/lib.go", "m/files/a", "m/files/a/b"} {
		r.age()
		testenv.Must(t, os.Chtimes(filepath.Join(r.dir, name), time.Time{}, time.Now().Add(time.Hour)))
		if r.work(); r.work() != "list" {
			t.Errorf("a listing was kept while %s was changing", name)
		}
	}
}
