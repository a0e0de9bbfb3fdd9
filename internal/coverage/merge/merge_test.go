package merge_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/merge"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A project has three files of one function each. One is only for Windows.
type project struct {
	*scope.Scope
	t   *testing.T
	dir string
}

func newProject(t *testing.T) project {
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	p := project{t: t, dir: t.TempDir()}
	p.write("go.mod", "module m\n\ngo 1.24\n")
	p.write("a.go", "package main\n\nfunc main() {\n\tprint()\n}\n")
	p.write("b.go", "package main\n\nfunc b() {\n\tprint()\n}\n")
	p.write("c_windows.go", "package main\n\nfunc c() {\n\tprint()\n}\n")
	set, err := source.Open(source.Request{Dir: p.dir})
	testenv.Must(t, err)
	p.Scope, err = scope.New(set, func(*source.Module) []string { return nil })
	testenv.Must(t, err)
	return p
}

func (p project) write(name, text string) { testenv.Write(p.t, filepath.Join(p.dir, name), text) }

// saved gives the data of a run on a system, with one state for each file that it has.
func (p project) saved(system string, states map[string]item.State) string {
	data := record.Data{Runs: []record.Run{{Context: record.Context{GOOS: system, GOARCH: "amd64"}}}, Files: map[string]record.File{}}
	for _, f := range p.Files {
		if state, ok := states[f.Name()]; ok {
			data.Files[f.Key] = f.Record(slices.Repeat([]item.State{state}, len(f.Items)))
		}
	}
	return string(data.Encode())
}

// merges compares the state of each file's function, or else the errors.
func (p project) merges(want string, paths ...string) {
	p.t.Helper()
	res, err := merge.Read(p.t.Context(), p.Scope, merge.Request{Paths: paths})
	got := strings.ReplaceAll(filepath.ToSlash(fmt.Sprint(err)), filepath.ToSlash(p.dir)+"/", "")
	if err == nil {
		got = fmt.Sprint(res.Skipped, " skipped")
		for _, f := range p.Files {
			if states := res.Data.Files[f.Key].States; states != nil {
				got += fmt.Sprint(", ", f.Name()[:1], " ", map[item.State]string{item.Unbuilt: "unbuilt", item.Missed: "missed", item.Covered: "covered"}[states[0]])
			}
		}
	}
	if !strings.HasPrefix(got, want) {
		p.t.Errorf("%s:\n got: %s\nwant: %s", paths, got, want)
	}
}

func TestAnItemIsCoveredIfAnyInputCoversIt(t *testing.T) {
	p := newProject(t)
	p.write("data/linux.json", p.saved("linux", map[string]item.State{"a.go": item.Covered, "b.go": item.Missed, "c_windows.go": item.Unbuilt}))
	p.write("data/more/[b].json", "\uFEFF\n "+p.saved("linux", map[string]item.State{"a.go": item.Missed, "b.go": item.Covered}))
	p.write("data/.DS_Store", "junk")
	testenv.Must(t, os.Symlink("..", filepath.Join(p.dir, "data", "more", "loop")))
	p.merges("0 skipped, a covered, b missed, c unbuilt", "data/*.json")
	p.merges("0 skipped, a missed, b covered", "data/more/[b].json")
	p.merges("0 skipped, a covered, b covered, c unbuilt", "data")

	// A file is missed if a run on its system has left it out, and unbuilt if that has ruled it out.
	p.write("other.json", p.saved("windows", map[string]item.State{"a.go": item.Missed}))
	p.merges("0 skipped, a covered, b missed, c missed", "data/linux.json", "other.json")
	p.write("all.json", p.saved("windows", map[string]item.State{"c_windows.go": item.Unbuilt}))
	p.merges("0 skipped, a covered, b missed, c unbuilt", "all.json", "data/linux.json", "other.json")

	for file, want := range map[string]bool{"data/linux.json": true, "data/more/new.json": true, "other.json": true, "all.json": false} {
		if merge.Reads(p.dir, []string{"none", "data", "o*.json"}, file) != want {
			t.Errorf("%s is read: %v", file, !want)
		}
	}
}

func TestGosOwnDataMergesWithOurs(t *testing.T) {
	p := newProject(t)
	p.write("b.out", "mode: set\nm/b.go:3.10,5.2 1 1\n")
	p.write("foreign.out", "mode: set\nother/x.go:1.1,2.2 1 1\n")
	p.write("empty.out", "mode: set\n")
	p.write("a.json", p.saved("plan9", map[string]item.State{"a.go": item.Covered}))
	p.merges("1 skipped, a missed, b covered", "b.out", "foreign.out")
	p.merges("1 skipped, a covered, b missed", "a.json", "foreign.out")
	p.merges("0 skipped, a covered", "a.json", "empty.out")
	p.merges("no data: nothing in foreign.out, empty.out is of these packages", "foreign.out", "empty.out")

	p.write("counters, raw/.keep", "")
	run := exec.CommandContext(t.Context(), "go", "run", "-cover", ".")
	run.Dir, run.Env = p.dir, append(os.Environ(), "GOCOVERDIR="+filepath.Join(p.dir, "counters, raw"))
	testenv.Must(t, run.Run())
	p.merges("0 skipped, a covered, b missed", "counters, raw")

	p.write("bad/covmeta.00", "junk")
	p.merges("bad: go tool failed", "bad")
	p.write("a.go", "package main\n\n\n\nfunc main() {}\n")
	testenv.Must(t, os.RemoveAll(filepath.Join(p.dir, "bad")))
	set, err := source.Open(source.Request{Dir: p.dir})
	testenv.Must(t, err)
	p.Scope, err = scope.New(set, func(*source.Module) []string { return nil })
	testenv.Must(t, err)
	p.merges("counters, raw: ", "counters, raw")
}

func TestEveryBadInputIsNamed(t *testing.T) {
	p := newProject(t)
	good := p.saved("linux", map[string]item.State{"a.go": item.Covered})
	p.write("bad/1.json", "{")
	p.write("bad/2.json", strings.Replace(good, p.Files[0].Hash, p.Files[1].Hash, 1))
	p.write("none.json", p.saved("linux", nil))
	p.write("empty/.keep", "")
	p.merges("bad/1.json:1: ", "bad/*")
	p.merges("bad/2.json: ", "bad/2.json")
	p.merges("no data: ", "none.json")
	p.merges("empty: the directory holds no coverage data\n--from x*: no file matches\n--from [: syntax error in pattern\n--from : ", "empty", "x*", "[", "")

	p.write("go.mod", "module")
	p.write("b.out", "mode: set\nm/b.go:3.10,5.2 1 1\n")
	p.merges("go ", "b.out")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := merge.Read(ctx, p.Scope, merge.Request{Paths: []string{"none.json"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted merge gives %v", err)
	}
}
