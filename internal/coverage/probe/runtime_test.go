package probe_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/source"
)

// probed gives a program of four items, of which the last never runs.
func probed(t *testing.T, goos, goarch, flags string) []byte {
	t.Helper()
	text := []byte("package main\n\nconst true, nil, len = 1, 2, 3\n\nfunc main() { println(); panic(0); println() }\n")
	syntax, err := parser.ParseFile(token.NewFileSet(), "", text, 0)
	testenv.Must(t, err)
	r := probe.Runtime{Name: probeName, Path: flags, Size: 5, GOOS: goos, GOARCH: goarch}
	return probe.Apply(syntax, text, append(r.Host(syntax), r.Probes(item.List(syntax, nil), 1)...))
}

// A test on Linux may cross-compile, so the runtime of Linux must suit the others.
func TestRuntimesSuitOtherSystems(t *testing.T) {
	set, err := source.Open(source.Request{Dir: testenv.Unpack(t, "../../../testdata/script/coverage/shard.txtar")})
	testenv.Must(t, err)
	for _, goos := range []string{"windows", "darwin"} {
		decls, err := driver.LoadDeclarations(t.Context(), set.Projects[0], []string{"syscall", "runtime"}, driver.Job{Env: []string{"GOOS=" + goos, "GOARCH=arm64"}})
		testenv.Must(t, err)
		for _, madeFor := range []string{goos, "linux"} {
			syntax, err := parser.ParseFile(set.Fset, "main.go", probed(t, madeFor, "arm64", `C:\it's "here"`), 0)
			testenv.Must(t, err)
			if _, errs := decls.Check(t.Context(), types.Config{GoVersion: "go1.12"}, "main", []*ast.File{syntax}, nil); errs != nil {
				t.Errorf("the runtime of %s on %s: %v", madeFor, goos, errs)
			}
		}
	}
}

// An architecture that we know nothing of gets the way of most Unix systems.
func TestPortableRuntimeKeepsHitsThroughAPanic(t *testing.T) {
	flags, main := filepath.Join(t.TempDir(), "flags"), filepath.Join(t.TempDir(), "main.go")
	testenv.Must(t, os.WriteFile(flags, make([]byte, 5), 0o666))
	testenv.Must(t, os.WriteFile(main, probed(t, runtime.GOOS, "other", flags), 0o666))
	out, _ := exec.CommandContext(t.Context(), "go", "run", main).CombinedOutput()
	// The package has loaded, and the function's first statement speaks for it.
	if got, err := os.ReadFile(flags); string(got) != "\x01\x00\x01\x01\x00" {
		t.Errorf("the flags are %v: %v\n%s", got, err, out)
	}
}
