//go:build unix

package shell_test

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

func TestRunningOutOfDescriptorsIsAnError(t *testing.T) {
	var limit syscall.Rlimit
	testenv.Must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	run := func() (string, error) {
		var out, other strings.Builder
		_, err := shell.Command{Args: []string{"echo", "ran"}, Stdout: &out, Stderr: &other}.Run(t.Context())
		return out.String(), err
	}
	_, err := run() // the runtime opens its own now
	testenv.Must(t, err)
	defer func() { testenv.Must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()
	for few := (syscall.Rlimit{Cur: 1, Max: limit.Max}); ; few.Cur++ {
		testenv.Must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &few))
		switch out, err := run(); {
		case err == nil && out == "ran\n":
			return
		case !errors.Is(err, syscall.EMFILE):
			t.Fatalf("with %d descriptors: got %q, %v", few.Cur, out, err)
		}
	}
}

func TestRemovedWorkingDirectoryIsAnError(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	testenv.Must(t, os.Remove(dir))
	if _, err := (shell.Command{Line: "true"}).Run(t.Context()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestDevStderrDoesNotTruncateALog(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	testenv.Must(t, err)
	defer log.Close()
	_, err = shell.Command{Line: "echo a; echo b >/dev/stderr; echo c >/dev/stdout", Stdout: log, Stderr: log}.Run(t.Context())
	testenv.Must(t, err)
	if text, err := os.ReadFile(log.Name()); string(text) != "a\nb\nc\n" {
		t.Errorf("the log has %q, %v", text, err)
	}

	log.Close()
	if _, err := (shell.Command{Line: "echo", Stdout: log}).Run(t.Context()); err == nil {
		t.Error("output was lost to a closed log without an error")
	}
}

func TestInterpreterFailsAProgramThatTheSystemRefuses(t *testing.T) {
	hideBash(t)
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "script"), []byte("#!/no/such/interpreter\n"), 0o777))
	var out strings.Builder
	if status, err := (shell.Command{Line: "./script", Dir: dir, Stderr: &out}).Run(t.Context()); status != 127 || err != nil || !strings.Contains(out.String(), "cannot run ./script") {
		t.Errorf("got %q, status %d, %v", &out, status, err)
	}
}

func TestInterpreterRefusesAFileAsItsDirectory(t *testing.T) {
	hideBash(t)
	if _, err := (shell.Command{Line: "true", Dir: "shell.go"}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "not a directory") {
		t.Errorf("got %v", err)
	}
}

func TestInterpreterUsesTheSystemsKill(t *testing.T) {
	hideBash(t)
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "kill"), []byte("#!/bin/sh\necho kill \"$@\"\n"), 0o777))
	var out strings.Builder
	if status, err := (shell.Command{Line: "kill -l", Env: []string{"PATH=" + dir}, Stdout: &out}).Run(t.Context()); status != 0 || err != nil || out.String() != "kill -l\n" {
		t.Errorf("got %q, status %d, %v", &out, status, err)
	}
}

// The writer is still busy with the first line when the command has ended.
func TestASlowWriterGetsAllOfTheOutput(t *testing.T) {
	ended, held, err := os.Pipe()
	testenv.Must(t, err)
	defer ended.Close()
	dir := t.TempDir()
	var out strings.Builder
	slow := writerFunc(func(p []byte) (int, error) {
		if out.Len() == 0 {
			err := errors.Join(os.WriteFile(filepath.Join(dir, "busy"), nil, 0o666), awaitLine(ended))
			if time.Sleep(100 * time.Millisecond); err != nil {
				return 0, err
			}
		}
		return out.Write(p)
	})
	defer held.Close()
	line := `echo first; until [ -e busy ]; do sleep 0.01; done; echo last; echo >&2`
	if _, err := (shell.Command{Line: line, Dir: dir, Stdout: slow, Stderr: held}).Run(t.Context()); err != nil || out.String() != "first\nlast\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}

func awaitLine(r io.Reader) error {
	_, err := bufio.NewReader(r).ReadString('\n')
	return err
}

// The daemons here end when their pipe or their directory is gone.
func TestDaemonThatHoldsTheOutputIsNotAwaited(t *testing.T) {
	testenv.Need(t, t.Name(), "setsid")
	for name, daemon := range map[string]string{
		"silent":   "while [ -e up ]; do sleep 0.1; done",
		"flooding": "exec yes",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var first string
			slow := writerFunc(func(p []byte) (int, error) {
				if first == "" {
					first = string(p)
				}
				time.Sleep(time.Duration(len(p)) * 100) // so that a flood keeps the pipe full
				return len(p), nil
			})
			line := `echo begun; sh -c 'setsid sh -c ": >up; ` + daemon + `" &'; until [ -e up ]; do sleep 0.05; done; sleep 0.1`
			if status, err := (shell.Command{Line: line, Dir: t.TempDir(), Stdout: slow}).Run(t.Context()); status != 0 || err != nil || !strings.HasPrefix(first, "begun\n") {
				t.Errorf("got %.20q, status %d, %v", first, status, err)
			}
		})
	}
}
