package gotest_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/qualitygate/qualitygate/internal/sys/gotest"
)

const module = `
-- go.mod --
module m

go 1.24
-- bare/a.go --
package bare

func F() { println() }
-- broken/a_test.go --
package broken

var _ = missing
-- exits/a_test.go --
package exits

import ("os"; "testing")

func TestWaits(t *testing.T) { t.Parallel() }
func TestExits(t *testing.T) { os.Exit(3) }
-- fails/a_test.go --
package fails

import ("fmt"; "testing")

func TestTable(t *testing.T) {
	t.Run("good", func(t *testing.T) { t.Parallel() })
	t.Run("bad", func(t *testing.T) { t.Error("wrong sum\n--- FAIL: TestLogged (0.00s)\n--- FAIL: TestLogged/sub (0.00s)") })
}
func TestNoNewline(t *testing.T) { fmt.Print("dots..."); t.Fail() }
func TestSkips(t *testing.T) { t.Attr("why", "slow"); t.Skip("--- SKIP: not a report") }
func TestSkipsToo(t *testing.T) { t.Skip() }
-- passes/a_test.go --
package passes

import ("fmt"; "testing")

func TestPrints(t *testing.T) { fmt.Println("{\"Action\":\"jump\"}\n{\"Action\":\"\n{\"a\":1}\na\tb") }
-- setup/a_test.go --
package setup

import ("os"; "testing")

func TestMain(*testing.M) { os.Exit(1) }
`

// goTest gives what the real go test prints in a module.
func goTest(t *testing.T, archive string, args ...string) []byte {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"test", "-vet=off"}, args...)...)
	cmd.Dir = t.TempDir()
	if err := os.CopyFS(cmd.Dir, files); err != nil {
		t.Fatal(err)
	}
	out, err := cmd.CombinedOutput()
	if len(out) == 0 {
		t.Fatal(err)
	}
	return out
}

func describe(failures []gotest.Failure) []string {
	var lines []string
	for _, f := range failures {
		line := strings.TrimSpace(f.Package + " " + f.Test)
		switch {
		case f.BuildFailed:
			line += " (build)"
		case f.NoTestStarted:
			line += " (no test)"
		case f.Crashed:
			line += " (crash)"
		}
		lines = append(lines, line)
	}
	return lines
}

func TestEveryFormatNamesTheFailedTests(t *testing.T) {
	for flag, exits := range map[string]string{"-v=false": "m/exits (no test)", "-v": "m/exits TestExits (crash)", "-json": "m/exits TestExits (crash)"} {
		t.Run(flag, func(t *testing.T) {
			p := &gotest.Parser{}
			for piece := range slices.Chunk(goTest(t, module, flag, "./..."), 7) {
				fmt.Fprintf(p, "%s", piece)
			}
			p.Flush()

			want := []string{"m/broken (build)", exits, "m/fails TestNoNewline", "m/fails TestTable/bad", "m/setup (no test)"}
			if got := describe(p.Failures()); !slices.Equal(got, want) {
				t.Errorf("failures are %q, want %q", got, want)
			}
			statuses := map[string]gotest.Status{}
			for _, r := range p.Results {
				statuses[r.Package] = r.Status
			}
			if len(p.Results) != 6 || statuses["m/bare"] != gotest.NoTests || statuses["m/passes"] != gotest.Passed || p.NoTestRan() {
				t.Errorf("results are %v", p.Results)
			}
			if flag != "-v=false" && (p.Skipped != 2 || p.FirstSkipped != "TestSkips") {
				t.Errorf("%d skipped, first %q", p.Skipped, p.FirstSkipped)
			}
			if f := p.Failures(); flag == "-json" && (!strings.Contains(f[0].Output, "undefined: missing") || !strings.Contains(f[3].Output, "wrong sum")) {
				t.Errorf("outputs are %q and %q", f[0].Output, f[3].Output)
			}
		})
	}
}

func TestARunWithoutTestsIsNoticed(t *testing.T) {
	for _, args := range [][]string{{"-run=None", "./passes", "./bare"}, {"-cover", "./bare"}, {"-json", "-run=None", "./passes"}} {
		if out := goTest(t, module, args...); !gotest.Parse(out).NoTestRan() {
			t.Errorf("go test %s ran a test:\n%s", args, out)
		}
	}
	if gotest.Parse([]byte("hello\n")).NoTestRan() {
		t.Error("go test did not run at all")
	}
}

const slow = `
-- go.mod --
module m

go 1.24
-- a_test.go --
package m

import ("fmt"; "strings"; "testing"; "time")

func TestHangs(t *testing.T) { time.Sleep(time.Hour) }
func TestFloods(t *testing.T) { fmt.Println("ok  \tother\t1s\n" + strings.Repeat("x", 1<<20)); t.Fail() }
`

func TestATimeoutNamesTheRunningTest(t *testing.T) {
	p := gotest.Parse(goTest(t, slow, "-timeout=1s", "."))
	if got := describe(p.Failures()); !slices.Equal(got, []string{"m TestHangs (crash)"}) || p.Results[0].Elapsed.Seconds() < 1 {
		t.Errorf("results are %v", p.Results)
	}
}

func TestLongOutputIsCutAndSaysSo(t *testing.T) {
	out := goTest(t, slow, "-json", "-run=Floods", ".")
	p := gotest.Parse(out)
	if got := p.Failures()[0].Output; len(p.Results) != 1 || len(got) > 300<<10 || !strings.HasSuffix(got, " more bytes\n") {
		t.Errorf("%d results, and %d bytes of output", len(p.Results), len(got))
	}

	// The same run, had the go command been killed.
	out, _, _ = bytes.Cut(out, []byte("xxx"))
	if got := describe(gotest.Parse(out).Failures()); !slices.Equal(got, []string{"m TestFloods (crash)"}) {
		t.Errorf("failures are %q", got)
	}
}

func TestPatternMatchesWholeTopLevelNames(t *testing.T) {
	pattern := regexp.MustCompile(gotest.Pattern([]string{"TestA/x", "TestB", "TestA/y"}))
	for name, want := range map[string]bool{"TestA": true, "TestB": true, "TestAB": false, "TestC": false} {
		if pattern.MatchString(name) != want {
			t.Errorf("%s on %s is not %v", pattern, name, want)
		}
	}
}

func TestEachPackageThatDoesNotBuildHasItsOwnOutput(t *testing.T) {
	p := &gotest.Parser{}
	fmt.Fprintf(p, "%s", goTest(t, module+"-- other/a_test.go --\npackage other\n\nvar _ = absent\n", "-json", "./broken", "./other"))
	p.Flush()

	f := p.Failures()
	if len(f) != 2 || !strings.Contains(f[0].Output, "undefined: missing") || !strings.Contains(f[1].Output, "undefined: absent") {
		t.Errorf("got %v", f)
	}
}
