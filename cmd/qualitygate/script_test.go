package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestMain(m *testing.M) {
	// In a test binary, golang.org/x/tools/imports makes this directory as it starts,
	// and TMPDIR with it. Tests check that a run leaves nothing there.
	os.Remove(filepath.Join(os.TempDir(), "goimports"))

	testscript.Main(m, map[string]func(){"qualitygate": main})
}

// TestScripts runs the specs in each testdata/script against the real binary.
// Beside testscript's own commands they have:
//
//	exits N PROGRAM ARG...   run it; it must exit with status N
//	json PATH VALUE          the gjson path of the last stdout has this JSON value
//	findings 'RULE FILE [SYMBOL]'...   these are all the findings in the last stdout
//	needs PROGRAM...         skip the script unless the programs are installed
//	crlf FILE...             give the files CRLF line ends and a byte order mark
//	expand FROM TO           copy a file, with the values of its $VARIABLES
//
// $QUALITYGATE is the path of the binary, and $CHECKOUT that of this repository.
func TestScripts(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dirs, err := filepath.Glob(filepath.Join(checkout, "testdata", "script", "*"))
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	dirs = append(dirs, scriptsBesideCode(t, checkout)...)
	vars := append(goEnv(t), "CHECKOUT="+checkout, "QUALITYGATE_CACHE="+t.TempDir())
	for _, dir := range dirs {
		t.Run(filepath.Base(strings.TrimSuffix(dir, besideCode)), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:                 dir,
				RequireExplicitExec: true,
				UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
				Setup: func(env *testscript.Env) error {
					env.Vars = append(env.Vars, vars...)
					env.Values[testKey{}] = env.T()
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"exits": exits, "json": jsonField, "findings": findings, "needs": needs, "crlf": crlf, "expand": expand,
				},
			})
		})
	}
}

var besideCode = filepath.FromSlash("/testdata/script")

// scriptsBesideCode finds the scripts that stand in the directory of their rule.
func scriptsBesideCode(t *testing.T, checkout string) (dirs []string) {
	testenv.Must(t, filepath.WalkDir(checkout, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, besideCode) && path != checkout+besideCode {
			dirs = append(dirs, path)
		}
		return err
	}))
	return dirs
}

type testKey struct{}

// goEnv lets scripts use the caches of the go command that runs the tests, and
// keeps them off the network.
func goEnv(t *testing.T) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	var values map[string]string
	if err := json.Unmarshal(out, &values); err != nil {
		t.Fatal(err)
	}
	binary, err := exec.LookPath("qualitygate")
	if err != nil {
		t.Fatal(err)
	}
	vars := []string{
		"QUALITYGATE=" + binary, "GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	for name, value := range values {
		vars = append(vars, name+"="+value)
	}
	return append(vars, noNetwork(t)...)
}

func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	err = ts.Exec(args[1], args[2:]...)
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

func lastJSON(ts *testscript.TestScript) gjson.Result {
	out := ts.ReadFile("stdout")
	if !gjson.Valid(out) {
		ts.Fatalf("stdout is not JSON")
	}
	return gjson.Parse(out)
}

func jsonField(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 || !gjson.Valid(args[1]) {
		ts.Fatalf("usage: json PATH VALUE, where VALUE is JSON")
	}
	got := lastJSON(ts).Get(args[0])
	if !got.Exists() || !reflect.DeepEqual(got.Value(), gjson.Parse(args[1]).Value()) {
		ts.Fatalf("%s is %s, want %s", args[0], got.Raw, args[1])
	}
}

func findings(ts *testscript.TestScript, neg bool, args []string) {
	list := lastJSON(ts).Get("findings")
	if neg || !list.IsArray() {
		ts.Fatalf("usage: findings 'RULE FILE [SYMBOL]'..., after a command that prints a list of findings")
	}
	var found []string
	for _, f := range list.Array() {
		found = append(found, f.Get("rule").String()+" "+f.Get("file").String()+" "+f.Get("symbol").String()+" ")
	}
	// Those that name a symbol choose first.
	slices.SortFunc(args, func(a, b string) int { return len(b) - len(a) })
	for _, want := range args {
		i := slices.IndexFunc(found, func(f string) bool { return strings.HasPrefix(f, want+" ") })
		if i < 0 {
			ts.Fatalf("missing finding %q", want)
		}
		found = slices.Delete(found, i, i+1)
	}
	if len(found) > 0 {
		ts.Fatalf("unexpected findings %q", found)
	}
}

func needs(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		testenv.Need(ts.Value(testKey{}).(testscript.T), "script "+ts.Name(), program)
	}
}

func crlf(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := "\uFEFF" + strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o666))
	}
}

func expand(ts *testscript.TestScript, _ bool, files []string) {
	ts.Check(os.WriteFile(ts.MkAbs(files[1]), []byte(os.Expand(ts.ReadFile(files[0]), ts.Getenv)), 0o666))
}
