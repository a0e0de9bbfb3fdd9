package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// outputIn runs a program that may fail with findings, and gives what it printed.
func outputIn(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), []string{"PWD=" + dir}, env)
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		t.Fatalf("%s: %v\n%s", args, err, out)
	}
	return string(out)
}

var diagnosticLine = regexp.MustCompile(`(?m)^(?:\.[/\\])?(\S+\.(?:go|s):\d+:\d+: [^\t].*?)\s*$`)

// diagnostics gives the sorted findings in a tool's output, less
// what matches the pattern.
func diagnostics(out, pattern string) []string {
	var lines []string
	for _, m := range diagnosticLine.FindAllStringSubmatch(out, -1) {
		lines = append(lines, regexp.MustCompile(pattern).ReplaceAllString(filepath.ToSlash(m[1]), ""))
	}
	slices.Sort(lines)
	return lines
}

const vetSuite = `package main

import (
	"golang.org/x/tools/go/analysis/suite/vet"
	"golang.org/x/tools/go/analysis/unitchecker"
)

func main() { unitchecker.Main(vet.Suite...) }
`

// The peers are built from the modules that we depend on, so they need no installing.
func TestTypedFindingsEqualThoseOfVetAndStaticcheck(t *testing.T) {
	t.Parallel()
	dir, bin := testenv.Unpack(t, "../../testdata/planted.txtar"), t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(bin, "suite.go"), []byte(vetSuite), 0o666))
	for _, target := range []string{filepath.Join(bin, "suite.go"), "honnef.co/go/tools/cmd/staticcheck"} {
		if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, target).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	ours, err := exec.LookPath("qualitygate")
	testenv.Must(t, err)
	suite, err := exec.LookPath(filepath.Join(bin, "suite"))
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(filepath.Join(dir, ".qualitygate.yaml"), []byte("skip: [gate]\n"), 0o666))
	env := []string{"QUALITYGATE_CACHE=" + t.TempDir(), "GOFLAGS=-tags=extra"}
	direct := outputIn(t, dir, env, ours, "./...")

	same := func(t *testing.T, least int, want, got []string) {
		t.Helper()
		if diff := cmp.Diff(want, got); diff != "" || len(got) < least {
			t.Errorf("%d findings, want at least %d (-peer +ours):\n%s", len(got), least, diff)
		}
	}
	t.Run("vet", func(t *testing.T) {
		same(t, 25, diagnostics(outputIn(t, dir, env, "go", "vet", "-vettool="+suite, "./..."), "^"),
			diagnostics(outputIn(t, dir, env, ours, "--only", "vet", "./..."), ` \(\w+\)$`))
	})
	t.Run("staticcheck", func(t *testing.T) {
		const idle = `: (this linter directive|//lint:ignore) .*` // we have our own words for it
		same(t, 25, diagnostics(outputIn(t, dir, env, filepath.Join(bin, "staticcheck"), "./..."), idle),
			diagnostics(outputIn(t, dir, env, ours, "--only", "staticcheck", "./..."), idle))
	})
	t.Run("as a vettool", func(t *testing.T) {
		same(t, 50, diagnostics(direct, "^"), diagnostics(outputIn(t, dir, env, "go", "vet", "-vettool="+ours, "./..."), "^"))
	})
	t.Run("cgo took part", func(t *testing.T) {
		testenv.Need(t, t.Name(), strings.Fields(outputIn(t, dir, env, "go", "env", "CC"))[0])
		for _, rule := range []string{"cgocall", "printf", "S1002"} {
			if !regexp.MustCompile(`native.go:\d+:\d+: .*\(` + rule).MatchString(direct) {
				t.Errorf("no %s finding in the cgo file:\n%s", rule, direct)
			}
		}
	})
}
