package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var (
	reuseEdits    = flag.Int("reuse-edits", 12, "how many random edits to compare a reusing run with a full one after")
	reuseHistory  = flag.String("reuse-history", "", "a clone, in which BenchmarkReuseOnHistory checks out its last 30 commits")
	reusePackages = flag.String("reuse-packages", "./...", "the packages for -reuse-history")
)

// A reuseProject is a module in which runs with and without --reuse are compared.
type reuseProject struct {
	testing.TB
	dir, scratch string
	packages     []string
	ran, reused  int
}

// coverage gives the exit code, the failed tests and every item's state.
func (p *reuseProject) coverage(env []string, flags ...string) (outcome string, report gjson.Result) {
	saved := filepath.Join(p.scratch, "saved.json")
	cmd := exec.CommandContext(p.Context(), "qualitygate", append(append([]string{"coverage", "--json", "--out", saved}, flags...), p.packages...)...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), append(env, "GOFLAGS=", "QUALITYGATE_CACHE="+p.scratch)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	data, err := os.ReadFile(saved)
	if err != nil {
		p.Fatalf("no data: %v\n%s", err, &stderr)
	}

	report = gjson.ParseBytes(out)
	return fmt.Sprintln(cmd.ProcessState.ExitCode(), report.Get("failedTests"), report.Get("totals"), gjson.GetBytes(data, "files")), report
}

func (p *reuseProject) compare(after string, env ...string) {
	got, report := p.coverage(env, "--reuse")
	p.ran += int(report.Get("tests.ran.#").Int())
	p.reused += int(report.Get("tests.reused.#").Int())

	want, _ := p.coverage(env)
	if got == want {
		return
	}
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			p.Errorf("after %s, with %s\n%s\nreusing: %s\nin full: %s", after, report.Get("tests.reused"), gotLines[max(0, i-2)], gotLines[i], wantLines[i])
			return
		}
	}
}

// knob matches a digit in the project that an edit may change, and says of what kind.
var knob = regexp.MustCompile(`(\d) /\* ([a-z ]+) \*/`)

// edit changes one knob, or the layout, or adds a function. It says what it did.
func (p *reuseProject) edit(random *rand.Rand, step int) string {
	paths, _ := filepath.Glob(filepath.Join(p.dir, "*", "*.*"))
	path := paths[random.IntN(len(paths))]
	data, err := os.ReadFile(path)
	testenv.Must(p, err)

	text := string(data)
	var what string
	knobs := knob.FindAllStringSubmatchIndex(text, -1)
	switch choice := random.IntN(8); {
	case filepath.Ext(path) == ".go" && (choice == 0 || knobs == nil):
		text, what = strings.Replace(text, "\nfunc ", "\n// A comment.\n\nfunc ", 1), "a comment"
	case filepath.Ext(path) == ".go" && choice == 1:
		text, what = text+fmt.Sprintf("\nfunc added%d() int { return 1 /* body */ }\n", step), "a new function"
	default:
		k := knobs[random.IntN(len(knobs))]
		old, _ := strconv.Atoi(text[k[2]:k[3]])
		text, what = text[:k[2]]+strconv.Itoa((old+1+random.IntN(3))%4)+text[k[3]:], text[k[4]:k[5]]
	}

	testenv.Must(p, os.WriteFile(path, []byte(text), 0o666))
	return fmt.Sprintf("edit %d, of %s in %s", step, what, path)
}

// In the project, every knob decides which case of a switch some test takes, and a
// few decide whether it passes.
func TestReuseEqualsAFullRunAfterRandomEdits(t *testing.T) {
	t.Parallel()
	p := &reuseProject{TB: t, dir: testenv.Unpack(t, "testdata/reuse.txtar"), scratch: t.TempDir()}
	p.compare("no edit")

	random := rand.New(rand.NewPCG(16, 0))
	env := []string{"LOGGED=0", "EARLY=0"}
	for step := range *reuseEdits {
		if i := random.IntN(20); i < len(env) {
			env[i] = fmt.Sprint(env[i][:len(env[i])-1], random.IntN(4))
			p.compare(env[i], env...)
			continue
		}
		p.compare(p.edit(random, step), env...)
	}

	t.Logf("%d packages ran, and %d were reused", p.ran, p.reused)
	if p.reused == 0 {
		t.Error("nothing was reused")
	}
}

// BenchmarkReuseOnHistory times nothing. It is a benchmark so that only -bench starts it.
func BenchmarkReuseOnHistory(t *testing.B) {
	if *reuseHistory == "" {
		t.Skip("it needs -reuse-history")
	}
	git := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", *reuseHistory}, args...)...).Output()
		testenv.Must(t, err)
		return string(out)
	}

	p := &reuseProject{TB: t, dir: *reuseHistory, scratch: t.TempDir(), packages: strings.Fields(*reusePackages)}
	for commit := range strings.FieldsSeq(git("rev-list", "--first-parent", "--reverse", "-n", "31", "HEAD")) {
		git("checkout", "--detach", commit)
		p.compare(commit)
	}
	t.Logf("%d packages ran, and %d were reused", p.ran, p.reused)
}
