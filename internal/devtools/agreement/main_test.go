package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// TestMain lets the test binary stand in for either tool. It prints the variable
// THEIRS or OURS, whose first character is its exit code.
func TestMain(m *testing.M) {
	if os.Getenv("AGREEMENT") != "" {
		main()
	}
	answer := os.Getenv("OURS")
	if answer == "" {
		os.Exit(m.Run())
	}
	if os.Args[1] == "run" {
		answer = os.Getenv("THEIRS")
	}
	code, _ := strconv.Atoi(answer[:1])
	fmt.Print(answer[1:])
	fmt.Fprint(os.Stderr, "a complaint")
	os.Exit(code)
}

const (
	theirFinding = `1{"Issues": [{"FromLinter": "govet", "Text": "printf: bad", "Pos": {"Filename": "a.go", "Line": 3}}]}`
	hunk         = `{"linter": "gofmt", "message": "File is not properly formatted"}`
	ourFinding   = `1{"findings": [{"linter": "govet", "check": "printf", "message": "bad", "file": "a.go", "line": 3}, {"rule": "suppression"}]}`
)

func agree(t *testing.T, theirs, ours string, flags ...string) (int, string) {
	self, err := os.Executable()
	testenv.Must(t, err)
	t.Setenv("THEIRS", theirs)
	t.Setenv("OURS", ours)

	var out strings.Builder
	status := run(append(append([]string{"-oracle", self, "-ours", self}, flags...), "c.yml"), &out, &out)
	return status, out.String()
}

func TestExitCodes(t *testing.T) {
	for _, c := range []struct {
		theirs, ours, flag string
		status             int
		says               string
	}{
		{theirFinding, ourFinding, "-skip=", 0, "| govet | 1 | 0 | 0 | 0 |"},
		{theirFinding, `1{"findings": [{"linter": "lll", "line": 1}, {"linter": "lll", "line": 2}]}`, "-skip=", 1, "| lll | 0 | 0 | 0 | 2 |"},
		{"0{}", `1{"findings": [` + hunk + `, ` + hunk + `]}`, "-skip=", 1, "| gofmt | 0 | 0 | 0 | 1 |"},
		{theirFinding, "0{}", "-skip=", 1, `c.yml missed govet a.go:3: "printf: bad"`},
		{theirFinding, "0{}", "-skip=govet", 0, "| c.yml | 0 | 0 | 0 | 0 |"},
		{"0{}", ourFinding, "-skip=", 1, "| govet | 0 | 0 | 0 | 1 |"},
		{"3{}", "0{}", "-keep=" + t.TempDir(), 2, "exit status 3: a complaint"},
		{"0{}", "2{}", "-skip=", 2, "exit status 2: a complaint"},
		{"0{", "0{}", "-skip=", 2, "unexpected end of JSON"},
		{"0{}", "0{", "-skip=", 2, "unexpected end of JSON"},
		{"0{}", "0{}", "-ours=" + filepath.Join(t.TempDir(), "missing"), 2, "missing"},
		{"0{}", "0{}", "-unknown", 2, "usage:"},
	} {
		if status, out := agree(t, c.theirs, c.ours, c.flag); status != c.status || !strings.Contains(out, c.says) {
			t.Errorf("%+v: got %d:\n%s", c, status, out)
		}
	}
}

func TestTheOracleIsAskedOnce(t *testing.T) {
	keep := "-keep=" + t.TempDir()
	for _, theirs := range []string{theirFinding, "3"} {
		if status, out := agree(t, theirs, ourFinding, keep); status != 0 {
			t.Errorf("got %d:\n%s", status, out)
		}
	}
}

func TestEachFindingIsPairedOnce(t *testing.T) {
	theirs := []issue{{"mnd", "a.go", 1, "7"}, {"mnd", "a.go", 1, "8"}, {"mnd", "a.go", 1, "8"}, {"lll", "a.go", 2, "long"}}
	ours := []issue{{"mnd", "a.go", 1, "8"}, {"mnd", "a.go", 1, "9"}, {"lll", "a.go", 3, "long"}}

	got := map[outcome]int{}
	compare(theirs, ours, func(_ issue, o outcome) { got[o]++ })
	if want := (map[outcome]int{same: 1, reworded: 1, missed: 2, extra: 1}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheCommandNeedsAConfig(t *testing.T) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "AGREEMENT=1")
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.HasPrefix(string(out), "usage:") {
		t.Errorf("got %v:\n%s", cmd.ProcessState, out)
	}
}
