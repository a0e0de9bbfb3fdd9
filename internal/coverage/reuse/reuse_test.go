package reuse_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/coverage/reuse"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

type files = map[string]string

// A scenario is a run of the tests of m, in which F has been entered, and then an edit.
type scenario struct {
	// code is that of m/a.go, after its package clause. more are other files.
	code string
	more files
	// log has the lines of the test log.
	log string
	// edit has a file or a $VARIABLE, what to replace in it, and with what.
	edit [3]string
	want string
}

func open(t *testing.T, dir string) (*reuse.Tree, *source.Package) {
	set, err := source.Open(source.Request{Dir: filepath.Join(dir, "m")})
	testenv.Must(t, err)
	s, err := scope.New(set, func(*source.Module) []string { return nil })
	testenv.Must(t, err)
	store, err := cache.Open()
	testenv.Must(t, err)
	tree, err := reuse.Open(t.Context(), s, set.Projects[0], reuse.Options{Store: store, Probed: true, Outputs: []string{filepath.Join(dir, "m", "out")}})
	testenv.Must(t, err)
	return tree, set.Selected[0]
}

func (s scenario) outcome(t *testing.T) string {
	dir := t.TempDir()
	all := files{"m/go.mod": "module m\n\ngo 1.24\n", "m/a.go": "package m\n" + s.code, "m/.cache/.keep": "", "log": "# test log\n" + s.log}
	maps.Copy(all, s.more)
	for name, text := range all {
		testenv.Write(t, filepath.Join(dir, name), text)
	}
	t.Setenv("QUALITYGATE_CACHE", filepath.Join(dir, "m", ".cache"))

	tree, pkg := open(t, dir)
	seen := reuse.Observation{Log: filepath.Join(dir, "log")}
	if strings.Contains(s.code, "func F") {
		seen.Entered = reuse.Entered{"m/a.go": {"F"}}
	}
	recorded := tree.Record(pkg, seen)
	if recorded == nil {
		return "not recorded"
	}
	if variable, ok := strings.CutPrefix(s.edit[0], "$"); ok {
		t.Setenv(variable, s.edit[2])
	} else {
		testenv.Write(t, filepath.Join(dir, s.edit[0]), strings.Replace(all[s.edit[0]], s.edit[1], s.edit[2], 1))
	}

	later, _ := open(t, dir)
	change := later.Compare(recorded)
	return strings.TrimSpace(fmt.Sprint(change.Reason, map[bool]string{true: " rebuild"}[change.Rebuild]))
}

func TestTestsRunAgainOnlyForWhatTheyCanSee(t *testing.T) {
	const (
		idle     = "func F() {}\nfunc G() { _ = 1 }\n"
		declared = "a declaration changed in m/a.go"
		module   = "the module changed, and it may read any file or start a program"
	)
	body, comment, data := [3]string{"m/a.go", "_ = 1", "_ = 2"}, [3]string{"m/a.go", "\n", "\n\n// new\n"}, [3]string{"m/data", "", "x"}
	lib := files{"m/lib/lib.go": "package lib\n"}
	for name, s := range map[string]scenario{
		"a body that did not run":  {code: idle, edit: body, want: "rebuild"},
		"a signature":              {code: idle, edit: [3]string{"m/a.go", "G()", "G(int)"}, want: "the signature of G changed in m/a.go"},
		"a new method":             {code: idle, edit: [3]string{"m/a.go", "func G", "func (T) M() {}\nfunc G"}, want: declared},
		"a new init":               {code: idle + "func init() {}\n", edit: [3]string{"m/a.go", "func G", "func init() {}\nfunc G"}, want: declared},
		"a hidden built-in":        {code: idle, edit: [3]string{"m/a.go", "func G", "func min() {}\nfunc G"}, want: declared},
		"a function with a pragma": {code: idle, edit: [3]string{"m/a.go", "func G", "// H.\n//go:noinline\nfunc H() {}\nfunc G"}, want: declared},
		"a literal that is held":   {code: "var ok = a && b\nvar f = T[a, b]{Run: func() { _ = 1 }}\nfunc asm()\n", edit: body, want: "rebuild"},
		"an example's output":      {more: files{"m/a_test.go": "package m\nfunc Example() {\n// Output: 1\n}\n"}, edit: [3]string{"m/a_test.go", "1", "2"}, want: "a declaration changed in m/a_test.go"},
		"the order of variables":   {code: "var a, b = G, 1\n" + idle, edit: [3]string{"m/a.go", "_ = 1", "_ = c"}, more: files{"m/c.go": "package m\nvar c = 1\n"}, want: "the variables of m may be initialised in another order"},

		"lines that nobody sees": {code: idle, edit: comment, want: "rebuild"},
		"lines in a literal":     {code: "var where = `a.go:3`\nfunc F() {}\n", edit: comment, want: "line numbers, which it may see, changed in m/a.go"},
		"lines in a file":        {code: idle, more: files{"m/golden": "a.go:3"}, log: "open golden\n", edit: comment, want: "line numbers, which it may see, changed in m/a.go"},
		"allocations":            {code: "import t \"testing\"\nfunc F() { t.AllocsPerRun(1, nil) }\n", edit: comment, want: "m changed"},
		"cgo's comment":          {code: "// int a;\nimport \"C\"\n", edit: [3]string{"m/a.go", "int a", "int b"}, want: declared},
		"assembly's includes":    {code: idle, more: files{"m/a.s": "", "m/b.go": "package m\n", "m/_c.go": ""}, edit: data, want: module},
		"new assembly":           {code: idle, edit: [3]string{"m/a.s", "", ""}, want: "a file was added to m, or removed"},
		"a dot import":           {code: "import . \"m/lib\"\n", more: lib, edit: [3]string{"m/lib/lib.go", "\n", "\nfunc New() {}\n"}, want: "rebuild"},
		"an embedded file":       {code: "import _ \"embed\"\n//go:embed all:da*\nvar s string\n", more: files{"m/data": ""}, edit: data, want: ".: all:da* changed"},

		"a variable at the start": {code: "import \"os\"\nvar _, _ = os.LookupEnv(\"KNOB\")\n", edit: [3]string{"$KNOB", "", "1"}, want: "$KNOB changed"},
		"any variable":            {code: "import \"os\"\nfunc F() { os.Environ() }\n", edit: [3]string{"$KNOB", "", "1"}, want: "the environment changed, and it may read any variable"},
		"another module at start": {code: "import \"x.org/cfg\"\nvar _ = cfg.Load()\n", edit: data, want: module},
		"a module like ours":      {code: "import \"m/v2\"\n", more: files{"m/go.work": "go 1.24\nuse .\n"}, edit: data},
		"a module in TestMain":    {code: idle, more: files{"m/a_test.go": "package m\nimport \"x.org/run\"\nfunc TestMain() { run.It() }\n"}, edit: body, want: module},
		"a local module at start": {
			code: "import \"x.org/cfg\"\nvar _ = cfg.Load()\n", edit: data,
			more: files{"m/go.mod": "module m\nreplace x.org/cfg => ../cfg\n", "cfg/go.mod": "module x.org/cfg\n", "cfg/c.go": "package cfg\n"},
		},

		"the size of a file":     {more: files{"m/data": ""}, log: "stat data\nstat .\n", edit: data, want: "data changed"},
		"a file that was absent": {log: "open data\nopen ../none\n", edit: data, want: "data changed"},
		"our own output":         {more: files{"m/out": "", "m/.cache/x": ""}, log: "open .\n", edit: [3]string{"m/out", "", "x"}},
		"the system":             {log: "stat /proc/self\nopen " + os.TempDir() + "\n", edit: data},
		"a program for Windows":  {more: files{"m/tool.EXE": ""}, log: "open tool.EXE\n", edit: data, want: module},
		"git's own files":        {more: files{"log": "no log", "m/.git/HEAD": "", "m/sub/.git": "", "m/out": ""}, edit: [3]string{"m/.git/HEAD", "", "x"}},
	} {
		t.Run(name, func(t *testing.T) { testenv.Equal(t, s.want, s.outcome(t)) })
	}
}

func TestWhatChangesDuringARunIsNotRecorded(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	testenv.Write(t, filepath.Join(dir, "m/go.mod"), "module m\n")
	path := filepath.Join(dir, "m/a.go")
	for _, change := range []func() error{
		func() error { return os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)) },
		func() error { return os.Remove(path) },
	} {
		testenv.Write(t, path, "package m\n")
		tree, pkg := open(t, dir)
		before := tree.Record(pkg, reuse.Observation{})
		testenv.Must(t, change())
		if before == nil || tree.Record(pkg, reuse.Observation{}) != nil {
			t.Errorf("at first it recorded %v, and then the changed file too", before)
		}
	}
}

func TestTestsThatRanUnlinkedCodeMayRunAnyAndALostSummaryIsAChange(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	for name, text := range (files{"m/go.mod": "module m\n", "m/a.go": "package m\nimport _ \"m/lib\"\n", "m/lib/lib.go": "package lib\n", "log": "# test log\n"}) {
		testenv.Write(t, filepath.Join(dir, name), text)
	}
	tree, pkg := open(t, dir)
	seen := reuse.Observation{Log: filepath.Join(dir, "log")}
	plain := tree.Record(pkg, seen)
	seen.Entered = reuse.Entered{"m/tool/main.go": {"main"}}
	if plain.MayRun("m/other") || !plain.MayRun("m/lib") || !tree.Record(pkg, seen).MayRun("m/other") {
		t.Error("MayRun is wrong")
	}

	testenv.Write(t, filepath.Join(dir, "m/a.go"), "package m\n\nimport _ \"m/lib\"\n")
	testenv.Write(t, filepath.Join(dir, "m/lib/lib.go"), "package lib\n\n")
	tree, _ = open(t, dir)
	testenv.Equal(t, "", tree.Compare(plain).Reason)
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	tree, _ = open(t, dir)
	testenv.Equal(t, "m changed", tree.Compare(plain).Reason)
}
