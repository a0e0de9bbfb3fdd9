//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// A watching is a gate that runs under --watch.
type watching struct {
	*editor
	output *bufio.Scanner
}

func startWatching(t *testing.T, work string, args ...string) watching {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), "qualitygate", append(args, "--watch")...)
	cmd.Dir, cmd.Env = testenv.Unpack(t, editorTree), append(os.Environ(), "GOFLAGS=", "GOWORK="+work, "QUALITYGATE_CACHE="+t.TempDir())
	out, err := cmd.StdoutPipe()
	testenv.Must(t, err)
	cmd.Stderr = cmd.Stdout
	testenv.Must(t, cmd.Start())
	return watching{&editor{TB: t, dir: cmd.Dir, server: cmd}, bufio.NewScanner(out)}
}

// prints compares all output up to the next wait with a pattern.
func (w watching) prints(pattern string) {
	w.Helper()
	var text strings.Builder
	for w.output.Scan() && !strings.HasPrefix(w.output.Text(), "watching") {
		_, _ = io.WriteString(&text, w.output.Text()+"\n")
	}
	if !regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(strings.TrimSpace(text.String())) {
		w.Errorf("want %s, got:\n%s", pattern, &text)
	}
}

func (w watching) ends(want int) {
	testenv.Must(w, w.server.Process.Signal(os.Interrupt))
	if _ = w.server.Wait(); w.server.ProcessState.ExitCode() != want {
		w.Errorf("it ended with %v, want %d", w.server.ProcessState, want)
	}
}

func TestWatchShowsWhatIsNewAndWhatWasFixed(t *testing.T) {
	w := startWatching(t, "off", "--only", "doccover", "--format", "json=out.json")
	w.prints(`price/price.go:19:6: exported function Total .*FAIL  1 finding.*`)

	text := w.read(priceFile)
	w.save("node_modules/a.js", "")
	w.save(priceFile, "\n"+text+"\nfunc Other() {}\n")
	w.prints(`changed: price/price.go\nprice/price.go:29:6: exported function Other [^\n]*\ndocumented.*1 new and 0 fixed.*2 findings.*`)

	// What could not be checked is not fixed.
	w.save(priceFile, "package")
	w.prints(`changed: price/price.go\nerror: .*0 new and 0 fixed.*`)
	w.save(priceFile, text)
	w.prints(`changed: price/price.go\nfixed: price/price.go:29:6: exported function Other .*0 new and 1 fixed.*`)

	outside := &editor{TB: t, dir: t.TempDir()}
	outside.save("tax/a.go", "// Package tax is new.\npackage tax\n\nfunc Rate() {}\n")
	outside.save("tax/b.go", "package tax\n")
	testenv.Must(t, os.Symlink(".", outside.dir+"/tax/loop"))
	testenv.Must(t, os.Rename(outside.dir+"/tax", w.dir+"/tax"))
	w.prints(`changed: tax/a.go and 1 other file\ntax/a.go:4:6: .*1 new and 0 fixed.*`)
	w.ends(1)
}

func TestWatchedCoverageReusesTestsAndSettlesWhenTheyWriteFiles(t *testing.T) {
	w := startWatching(t, "off", "coverage", "--lines", "0", "--branches", "0", "--functions", "0", "--statements", "0")
	w.prints(`.*PASS .*`)
	w.save("cart/cart_test.go", `package cart

import ("os"; "testing"; "time")

func TestWrites(t *testing.T) { os.WriteFile("stamp", []byte(time.Now().String()), 0o666) }
`)
	w.prints(`changed: cart/cart_test.go\n.*reused those of 1.*changed: cart/stamp\n.*PASS [^\n]*`)

	// An edit during such a further run is not lost.
	w.save("cart/cart_test.go", `package cart

import ("os"; "testing")

func TestEdits(t *testing.T) {
	if _, err := os.Stat("stamp"); os.Remove("stamp") != nil && err != nil {
		os.WriteFile("cart_test.go", []byte("package cart"), 0o666)
	}
}
`)
	w.prints(`changed: cart/cart_test.go\n.*changed: cart/stamp\n.*changed: cart/cart_test.go\n.*PASS [^\n]*`)
	w.ends(0)
}

func TestWatchThatIsInterruptedDuringARunGivesNoVerdict(t *testing.T) {
	w := startWatching(t, "off", "coverage", "--exec", "echo watching; sleep 600", "--progress")
	w.prints(`.*`)
	w.ends(2)
}

func TestWatchOutlastsAProjectThatCannotBeRead(t *testing.T) {
	w := startWatching(t, "/no/go.work")
	w.prints(`error: .*COULD NOT CHECK.*`)
	w.ends(2)
}
