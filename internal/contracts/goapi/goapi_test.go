package goapi_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/qualitygate/qualitygate/internal/contracts/goapi"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// store spares each case the standard library.
var store *cache.Cache

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "goapi")
	if err = errors.Join(err, os.Setenv(cachedir.Variable, dir)); err == nil {
		store, err = cache.Open()
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

// take reads the API of a module. The text is its root package's declarations,
// and then any more files, each after a line "== NAME".
func take(t *testing.T, text string) *goapi.API {
	t.Helper()
	dir := t.TempDir()
	for file := range strings.SplitSeq("go.mod\nmodule m.test\ngo 1.24\n== p.go\npackage p\n"+text, "\n== ") {
		name, content, _ := strings.Cut(file, "\n")
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	set, err := source.Open(source.Request{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	api, err := goapi.Take(t.Context(), set, []string{"linux/amd64"}, nil, store)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

// reread gives the API as its snapshot has it, which must be all of it.
func reread(t *testing.T, api *goapi.API) *goapi.API {
	t.Helper()
	read, err := goapi.Parse(api.String(), 2, finding.Place{File: "api.txt", Line: 1})
	if err != nil {
		t.Fatalf("%v\n%s", err, api)
	}
	if changes := api.Since(t.Context(), read); changes != nil {
		t.Fatalf("an API differs from its own snapshot: %v\n%s", changes, api)
	}
	return read
}

// each runs the cases of an archive. A case is sections between lines "----".
func each(t *testing.T, archive string, test func(t *testing.T, sections []string)) {
	t.Helper()
	cases, err := txtar.ParseFile(filepath.Join("testdata", archive))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases.Files {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			test(t, strings.Split(string(c.Data), "----\n"))
		})
	}
}

func TestFacts(t *testing.T) {
	each(t, "facts.txtar", func(t *testing.T, sections []string) {
		got := reread(t, take(t, sections[0])).String()
		got = strings.NewReplacer("module m.test, go 1.24\n", "", "module m.test, go 1.16\n", "", "platform linux/amd64\n", "", "pkg m.test, package p\n", "", "pkg m.test, ", "").Replace(got)
		if diff := cmp.Diff(sections[1], got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestChanges(t *testing.T) {
	each(t, "changes.txtar", func(t *testing.T, sections []string) {
		old, now := take(t, sections[0]), take(t, sections[1])
		compare := func(old, now *goapi.API, want string) {
			var got []string
			for _, f := range now.Since(t.Context(), reread(t, old)) {
				got = append(got, fmt.Sprintf("%s %s\n", f.Change, f.Message))
			}
			if slices.Sort(got); strings.Join(got, "") != want {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, ""), want)
			}
		}
		compare(old, now, sections[2])
		if len(sections) > 3 {
			compare(now, old, sections[3])
		}
	})
}

func TestSnapshotsThatWereEdited(t *testing.T) {
	api := take(t, "func F() {}\nfunc G[T any]() {}")
	for _, c := range []struct{ name, old, edited, want string }{
		{"blank lines and indentation", "pkg m.test, func F", "\n \tpkg m.test, func F", ""},
		{"lines that a merge repeats", "func F()\n", "func F()\nmodule m.test, go 1.24\nplatform linux/amd64\npkg m.test, func F()\n", ""},
		{"a fact above a repeated platform", "func F()\n", "func F()\npkg m.test, func Gone()\nplatform linux/amd64\n", "p.Gone: removed"},
		{"another module", "module m.test", "module n.test, go 1.24\nmodule m.test", "api: is recorded differently"},
		{"brackets that do not match", "any]()", "any)", "p.G: signature changed from func[$0 any) to func[$0 any]()"},
		{"an interface that embeds itself", "any]()\n", "I]()\npkg m.test, type I interface\npkg m.test, type I, embeds I\n",
			"p.G: constraints changed from [$0 I] to [$0 any], which admit all that they did; p.I: removed"},
	} {
		old, err := goapi.Parse(strings.Replace(api.String(), c.old, c.edited, 1), 2, finding.Place{File: "api.txt", Line: 1})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		var got []string
		for _, f := range api.Since(t.Context(), old) {
			got = append(got, f.Message)
		}
		if slices.Sort(got); strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
