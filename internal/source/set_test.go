package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/source"
)

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		testenv.Must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o777))
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

// open gives the first package of a new module, and has read none of its files.
func open(t *testing.T, files map[string]string) *source.Package {
	t.Helper()
	files["go.mod"] = "module m\n" + files["go.mod"]
	set, err := source.Open(source.Request{Dir: tree(t, files)})
	testenv.Must(t, err)
	return set.Selected[0]
}

func TestWhichFileNamesAPackage(t *testing.T) {
	const generator, tagged = "//go:build ignore\n\npackage gen\n", "//go:build tag\n\npackage "
	for _, c := range []struct {
		files      map[string]string
		name       string
		importable bool
	}{
		{map[string]string{"a.go": tagged + "main", "b.go": tagged + "lib"}, "lib", true},
		{map[string]string{"a.go": tagged + "main", "a_test.go": "package lib"}, "main", false},
		{map[string]string{"a.go": generator, "a_test.go": "package lib_test"}, "lib", false},
		{map[string]string{"a.go": "", "b.go": generator, "c.go": "package lib"}, "lib", true},
	} {
		if pkg := open(t, c.files); pkg.Name() != c.name || pkg.Importable() != c.importable {
			t.Errorf("%q: got %s, importable: %v", c.files, pkg.Name(), pkg.Importable())
		}
	}
}

func TestOnlyDirectoriesAreReplacements(t *testing.T) {
	m := open(t, map[string]string{"a.go": "", "go.mod": "replace a.com/a => ./fork\nreplace a.com/b => a.com/c v1.0.0\n"}).Module
	if got := m.Replacements(); !slices.Equal(got, []string{filepath.Join(m.Dir, "fork")}) {
		t.Errorf("got %q", got)
	}
}

func TestOpenDirNamesWhatIsWrong(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"go.work:1: unknown directive": {"go.mod": "module m", "go.work": "usee ."},
		"go.mod:1: no module":          {"go.mod": ""},
		"no go.mod in":                 {},
	} {
		if _, err := source.OpenDir(tree(t, files)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABrokenWorkspaceBelowIsNotPassedOver(t *testing.T) {
	dir := tree(t, map[string]string{"a/go.mod": "module a", "a/a.go": "", "b/go.mod": "module b", "b/b.go": "", "b/go.work": "usee ."})
	set, err := source.Open(source.Request{Dir: dir})
	if !strings.Contains(fmt.Sprint(err), "go.work:1: unknown directive") || len(set.Selected) != 1 {
		t.Errorf("got %v, want the error and the other module", err)
	}
}

func TestAWorkspaceIsOneProjectFromItsRoot(t *testing.T) {
	t.Setenv("GOWORK", "")
	dir := tree(t, map[string]string{"go.work": "use ./a\nuse ./b", "a/go.mod": "module a", "a/a.go": "", "b/go.mod": "module b", "b/b.go": ""})
	set, err := source.Open(source.Request{Dir: dir})
	testenv.Must(t, err)
	if set.Root != dir || len(set.Projects) != 1 || len(set.Selected) != 2 {
		t.Fatalf("got %+v", set)
	}
	a := set.Selected[0]
	if a.File(filepath.Join(dir, "a", "a.go")) == nil || a.File(filepath.Join(dir, "b", "b.go")) != nil {
		t.Errorf("%s has the wrong files", a.Dir)
	}
	if !source.HasGoFiles(a.Dir) || source.HasGoFiles(dir) {
		t.Error("only the modules have Go files")
	}
}

func TestAPathThatCannotBeMadeRelativeIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.go")
	if got := source.Rel("relative", path); got != filepath.ToSlash(path) {
		t.Errorf("got %s", got)
	}
}

func TestADirectoryThatCannotBeListedIsNoted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("paths can be very long here")
	}
	dir := tree(t, map[string]string{"go.mod": "module m", "a.go": ""})
	root, err := os.OpenRoot(dir)
	testenv.Must(t, err)
	defer root.Close()
	testenv.Must(t, root.MkdirAll(strings.Repeat(strings.Repeat("d", 250)+"/", 20), 0o777))
	set, err := source.Open(source.Request{Dir: dir})
	testenv.Must(t, err)
	if got := set.Modules()[0].Unreadable; len(got) != 1 || !strings.Contains(got[0].Error(), "too long") {
		t.Errorf("got %v", got)
	}
}

func TestWithin(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]bool{
		dir: true, filepath.Join(dir, "..a"): true, dir + "a": false, filepath.Dir(dir): false, "relative": false,
	} {
		if source.Within(dir, path) != want {
			t.Errorf("%s is within %s: want %v", path, dir, want)
		}
	}
}
