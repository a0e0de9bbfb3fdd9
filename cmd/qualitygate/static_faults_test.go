//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// gateIn prepares the static gate on a module, with a cache of its own.
func gateIn(t *testing.T, dir, store string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "qualitygate", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PWD="+dir, "QUALITYGATE_CACHE="+store)
	return cmd
}

func TestAStoppedGateWritesNoReportAndLeavesASoundCache(t *testing.T) {
	t.Parallel()
	dir, store := testenv.Unpack(t, "../../testdata/planted.txtar"), t.TempDir()
	args := []string{"--only", "printf", "./facts"}
	entries := func() int {
		paths, _ := filepath.Glob(filepath.Join(store, "results", "?", "*"))
		return len(paths)
	}
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		cmd, before := gateIn(t, dir, store, append(args, "--format", "json=report.json")...), entries()
		testenv.Must(t, cmd.Start())
		for entries() < before+2 {
			time.Sleep(time.Millisecond)
		}
		testenv.Must(t, cmd.Process.Signal(signal))
		_ = cmd.Wait()
		_, err := os.Stat(filepath.Join(dir, "report.json"))
		// On a busy machine, the run may be over before the signal comes.
		if code := cmd.ProcessState.ExitCode(); code == 0 || (err == nil) != (code == 1) {
			t.Fatalf("after %v: exit %d, and the report: %v", signal, code, err)
		} else if code == 1 {
			break
		}
	}
	warm, _ := gateIn(t, dir, store, args...).CombinedOutput()
	cold, _ := gateIn(t, dir, store, append(args, "--no-cache")...).CombinedOutput()
	if string(warm) != string(cold) || !strings.Contains(string(cold), "(printf)") {
		t.Errorf("from what the stopped runs left:\n%s\nwithout a cache:\n%s", warm, cold)
	}
}

func TestAClosedStdoutIsNoVerdict(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	testenv.Must(t, err)
	defer writer.Close()
	reader.Close()
	var stderr strings.Builder
	cmd := gateIn(t, testenv.Unpack(t, "../../testdata/planted.txtar"), t.TempDir(), "--only", "doccover")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), "broken pipe") {
		t.Errorf("%v\n%s", cmd.ProcessState, &stderr)
	}
}

// The binary is part of every key, so one that was removed must not use the cache.
func TestABinaryThatCannotReadItselfSaysSo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux runs a program that has no name")
	}
	self, err := os.ReadFile("/proc/self/exe")
	testenv.Must(t, err)
	path := filepath.Join(t.TempDir(), "qualitygate")
	// No process may be forked while the copy is open for writing.
	syscall.ForkLock.RLock()
	err = os.WriteFile(path, self, 0o755)
	syscall.ForkLock.RUnlock()
	testenv.Must(t, err)
	removed, err := os.Open(path)
	testenv.Must(t, err)
	defer removed.Close()
	testenv.Must(t, os.Remove(path))

	cmd := gateIn(t, testenv.Unpack(t, "../../testdata/planted.txtar"), t.TempDir(), "--only", "assign", "./asm")
	cmd.Path, cmd.ExtraFiles = "/proc/self/fd/3", []*os.File{removed}
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "cannot identify the qualitygate binary") {
		t.Errorf("%v\n%s", cmd.ProcessState, out)
	}
}

func TestAnInterruptEndsAGateThatIsStuck(t *testing.T) {
	t.Parallel()
	dir := testenv.Unpack(t, "../../testdata/planted.txtar")
	pipe := filepath.Join(dir, "pipe.yaml")
	testenv.Must(t, syscall.Mkfifo(pipe, 0o600))

	var stderr strings.Builder
	cmd := gateIn(t, dir, t.TempDir(), "--config", pipe)
	cmd.Stderr = &stderr
	testenv.Must(t, cmd.Start())

	// This returns once the gate has opened the pipe, on which nothing ever comes.
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	testenv.Must(t, err)
	defer writer.Close()

	testenv.Must(t, cmd.Process.Signal(syscall.SIGINT))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("%v\n%s", cmd.ProcessState, &stderr)
	}
}
