//go:build unix

package driver

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// These tests say what each key holds, without the go command. No run can show some of
// it, such as a key for another toolchain.

// A hashedTree has a module m, a dependency beside it, and a release in the module cache.
type hashedTree struct {
	t   *testing.T
	dir string
}

func newHashedTree(t *testing.T) hashedTree {
	tree := hashedTree{t, source.Resolved(t.TempDir())}
	for name, text := range map[string]string{
		"m/go.mod": "module m\n\nreplace dep => ../dep\n", "m/m.go": "package m\n\nimport \"dep\"\n\nfunc TestA() {}\n",
		"m/m_test.go": "package m\n\nvar V int\n\nfunc TestB() {}\nfunc BenchmarkB() {}\nfunc FuzzB() {}\nfunc helper() {}\n",
		"m/bad.go":    "packag one", "m/a.s": "one", "m/notes.txt": "one", "m/a/b/c.txt": "", "m/a/e/other": "", "m/d/e/f": "",
		"dep/go.mod": "module dep\n", "dep/one/lib/lib.go": "package lib\n\nconst N = 1\n", "dep/one/lib/bad.go": "packag one",
		"dep/two/lib/lib.go": "package lib\n\nconst N = 1\n", "dep/two/lib/bad.go": "packag one", "mod/far/far.go": "package far\n",
	} {
		testenv.Write(t, tree.path(name), text)
	}
	testenv.Must(t, os.Symlink("one", tree.path("dep/x")))
	return tree
}

func (h hashedTree) path(name string) string { return filepath.Join(h.dir, name) }

func (h hashedTree) run() *run {
	set, err := source.Open(source.Request{Dir: h.path("m")})
	testenv.Must(h.t, err)
	return &run{project: set.Projects[0], env: gocmd.Settings{"GOMODCACHE": h.path("mod")}, sizes: types.SizesFor("gc", "amd64")}
}

func (h hashedTree) inputs() *input {
	return h.run().inputs([]*listed{
		{Dir: h.path("m"), EmbedPatterns: []string{"all:a/*/c.txt"}, TestEmbedPatterns: []string{"d"}},
		{Dir: h.path("dep/x/lib"), Module: &module{Dir: h.path("dep")}},
		{Dir: h.path("mod/far"), Module: &module{Dir: h.path("mod/far"), Version: "v1.0.0"}},
		{Dir: h.path("vendored")},
	})
}

func TestKeysOfAListingHoldWhatTheGoCommandReads(t *testing.T) {
	tree := newHashedTree(t)
	changes := func(edit func()) bool {
		before := tree.inputs().hash.Sum()
		edit()
		return tree.inputs().hash.Sum() != before
	}

	for _, c := range []struct {
		file, old, text string
		want            bool
	}{
		{"m/m.go", "TestA()", "TestA(int)", false},
		{"m/m.go", `"dep"`, `"dep/x"`, true},
		{"m/m_test.go", "helper()", "helper(int)", false},
		{"m/m_test.go", "TestB()", "TestB(int)", true},
		{"m/m_test.go", "BenchmarkB()", "BenchmarkB(int)", true},
		{"m/m_test.go", "FuzzB()", "FuzzB(int)", true},
		{"m/m_test.go", "{}", "{ return }", false},
		{"m/bad.go", "one", "two", true},
		{"m/a.s", "one", "two", true},
		{"m/notes.txt", "one", "two", false},
		{"m/go.mod", "\n", "\n\n", true},
		{"m/go.sum", "", "\n", true},
		{"m/d/e/f", "", "x", false},
		{"m/d/e/g", "", "", true},
		{"m/a/go.mod", "", "module a\n", true},
		{"dep/go.mod", "\n", "\n\n", true},
		{"dep/x/lib/lib.go", "N = 1", "N = 2", false},
		{"dep/x/lib/lib.go", "lib\n", "lib\nimport ()\n", true},
		{"dep/x/lib/lib.go", "lib\nimport ()\n", "lib\n", true},
		{"dep/x/lib/bad.go", "one", "two", true},
		{"dep/x/lib/bad.go", "two", "one", true},
		{"mod/far/far.go", "far", "near", false},
	} {
		old, _ := os.ReadFile(tree.path(c.file))
		if changes(func() { testenv.Write(t, tree.path(c.file), strings.Replace(string(old), c.old, c.text, 1)) }) != c.want {
			t.Errorf("%v: got the opposite", c)
		}
	}

	relink := func() {
		testenv.Must(t, os.Remove(tree.path("dep/x")))
		testenv.Must(t, os.Symlink("two", tree.path("dep/x")))
	}
	if !changes(relink) || !changes(func() { testenv.Must(t, os.RemoveAll(tree.path("mod/far"))) }) {
		t.Error("the key outlasts a link that leads elsewhere, or a release that is gone")
	}
}

func TestKeysOfAListingKnowTheLatestChange(t *testing.T) {
	tree := newHashedTree(t)
	latest := time.Now().Truncate(time.Second)
	for _, name := range strings.Fields("m m/m.go m/go.mod m/a.s m/a m/a/b m/a/e m/d m/d/e dep/x dep/x/lib dep/x/lib/lib.go") {
		latest = latest.Add(time.Hour)
		testenv.Must(t, os.Chtimes(tree.path(name), time.Time{}, latest))
		if !tree.inputs().newest.Equal(latest) {
			t.Errorf("a change to %s is not seen", name)
		}
	}

	// The go command does not read the directory that a module is in.
	testenv.Must(t, os.Chtimes(tree.path("dep"), time.Time{}, latest.Add(time.Hour)))
	if !tree.inputs().newest.Equal(latest) {
		t.Error("a change to the root of a dependency is seen")
	}
}

func TestKeysOfTypesHoldThePackageAndItsImports(t *testing.T) {
	tree := newHashedTree(t)
	type change = func(*run, *node)
	key := func(changes ...change) cache.Key {
		r := tree.run()
		dep := &node{listed: &listed{ImportPath: "dep"}}
		n := &node{
			listed: &listed{ImportPath: "m", Dir: tree.path("m"), GoFiles: []string{"m.go"}, Module: &module{Path: "m"}},
			own:    r.project.Packages()[0], imports: map[string]*node{"dep": dep}, deps: []*node{dep},
		}
		for _, apply := range changes {
			apply(r, n)
		}
		task, err := r.newTask(n)
		testenv.Must(t, err)
		n.key = task.typesKey()
		return n.payloadKey()
	}

	none := func(*run, *node) {}
	assembly := func(_ *run, n *node) { n.SFiles = []string{"a.s"} }
	foreignAssembly := func(_ *run, n *node) { n.SFiles, n.own = []string{"a.s"}, nil }
	cgo := func(_ *run, n *node) { n.CgoFiles = []string{"bad.go"} }
	system := func(r *run, _ *node) { r.env["GOOS"] = "plan9" }
	release := func(_ *run, n *node) { n.own, n.Dir, n.Module.Version = nil, tree.path("mod/absent"), "v1.0.0" }
	for name, c := range map[string]struct {
		of, after change
		want      bool
	}{
		"the module":              {none, func(_ *run, n *node) { n.Module.Path = "other" }, true},
		"the word size":           {none, func(r *run, _ *node) { r.sizes = types.SizesFor("gc", "386") }, true},
		"an import's path":        {none, func(_ *run, n *node) { n.deps[0].ImportPath = "other" }, true},
		"an import's types":       {none, func(_ *run, n *node) { n.deps[0].types[0]++ }, true},
		"a file's name":           {release, func(_ *run, n *node) { n.GoFiles = []string{"other.go"} }, true},
		"a file's text":           {none, func(*run, *node) { testenv.Write(t, tree.path("m/m.go"), "package m\n") }, true},
		"the system":              {none, system, false},
		"the system for assembly": {assembly, system, true},
		"that for a dependency's": {foreignAssembly, system, false},
		"the system for cgo":      {cgo, system, true},
	} {
		if before := key(c.of); (key(c.of, c.after) != before) != c.want {
			t.Errorf("%s: want a new key to be %v", name, c.want)
		}
	}

	if task, err := tree.run().newTask(&node{listed: &listed{Dir: tree.dir, GoFiles: []string{"gone.go"}}}); err == nil {
		t.Errorf("a missing file gives %v", task)
	}
}

func TestKeysOfFactsHoldThoseThatTheyBuildOn(t *testing.T) {
	upstream := &Producer{Key: cache.Key{1}}
	p := &Producer{Key: cache.Key{2}, Upstream: []*Producer{upstream}}
	keys := map[cache.Key]bool{}
	for _, below := range [][2]byte{{0, 0}, {0, 1}, {1, 0}} {
		facts := map[cache.Key]*factTable{p.Key: {below: cache.Key{below[0]}}, upstream.Key: {below: cache.Key{below[1]}}}
		keys[(&task{node: &node{facts: facts}}).factsKey(p)] = true
	}
	if len(keys) != 3 {
		t.Errorf("three sets of imported facts give %d keys", len(keys))
	}
}

func TestKeysOfAnEntryFindAValueOnlyWhileItHolds(t *testing.T) {
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	store, err := cache.Open()
	testenv.Must(t, err)
	e := readEntry(store, cache.Key{})
	for i, r := range []reach{reachPackage, reachImports, reachUnknown} {
		e.put(cache.Key{byte(i)}, cache.Key{9}, r, fmt.Append(nil, "value", i))
	}
	e.save()

	found := func(imports cache.Key) (all string) {
		for i := range byte(3) {
			value, ok := readEntry(store, cache.Key{}).get(cache.Key{i}, imports)
			all += fmt.Sprintf("%s %v, ", value, ok)
		}
		return all
	}
	testenv.Equal(t, "value0 true, value1 true,  false, ", found(cache.Key{9}))
	testenv.Equal(t, "value0 true,  false,  false, ", found(cache.Key{8}))

	// The oldest value makes room.
	for i := range maxValues - 1 {
		e.put(cache.Key{9, byte(i), byte(i >> 8)}, cache.Key{}, reachPackage, nil)
	}
	e.save()
	testenv.Equal(t, " false, value1 true,  false, ", found(cache.Key{9}))
}

func TestKeysOfAListingHoldTheRequest(t *testing.T) {
	tree := newHashedTree(t)
	key := func(selected int) cache.Key {
		r := tree.run()
		r.Packages = r.project.Packages()[:selected]
		return r.listingKey("")
	}
	one := key(1)
	testenv.Write(t, tree.path("m/new/new.go"), "package new\n")
	if key(1) == one || key(1) == key(2) {
		t.Error("the key outlasts a new package, or another selection")
	}
}
