//go:build unix

package shell_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// watch gives a pipe for processes to inherit. After they have written a line it
// calls end, and the test fails unless all of them then let go of the pipe.
func watch(t *testing.T, start func(out *os.File) (end func())) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	end := start(w)
	_ = r.SetReadDeadline(time.Now().Add(30 * time.Second))
	if _, err := bufio.NewReader(r).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	end()
	w.Close()
	if _, err := io.ReadAll(r); err != nil {
		t.Errorf("a process is left: %v", err)
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	lines := map[string]string{
		"grandchildren":   `sh -c 'sleep 60 & echo up; sleep 60'`,
		"deaf to SIGTERM": `sh -c 'trap "" TERM; sleep 60 & echo up; sleep 60'`,
	}
	if runtime.GOOS == "linux" {
		lines["in another session"] = `sh -c 'setsid sh -c "echo up; sleep 60" & sleep 60'`
	}
	for name, line := range lines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			watch(t, func(out *os.File) func() {
				ctx, cancel := context.WithCancel(t.Context())
				done := make(chan error)
				go func() {
					_, err := shell.Command{Line: line, Stdout: out}.Run(ctx)
					done <- err
				}()
				return func() {
					if cancel(); <-done == nil {
						t.Error("a cancelled command gave no error")
					}
				}
			})
		})
	}
}

func TestAProgramUnderBashGetsTimeToStop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var out strings.Builder
	interrupt := writerFunc(func(p []byte) (int, error) {
		cancel()
		return out.Write(p)
	})
	line := `sh -c 'trap "sleep 0.1; echo stopped; exit" TERM; echo up; while :; do :; done'; echo next`
	if _, err := (shell.Command{Line: line, Stdout: interrupt}).Run(ctx); err == nil || out.String() != "up\nstopped\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}

func TestBackgroundProcessesEndWithTheCommand(t *testing.T) {
	watch(t, func(out *os.File) func() {
		if status, err := (shell.Command{Line: `sleep 60 & sh -c 'sleep 60 & echo up'`, Stdout: out}).Run(t.Context()); status != 0 || err != nil {
			t.Errorf("status %d, %v", status, err)
		}
		return func() {}
	})
}

func TestProcessesEndWhenWeAreKilled(t *testing.T) {
	if os.Getenv("BE_KILLED") != "" {
		_, _ = shell.Command{Line: `sh -c 'sleep 60 & echo up; sleep 60'`, Stdout: os.Stdout}.Run(t.Context())
		return
	}
	watch(t, func(out *os.File) func() {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env, cmd.Stdout = append(os.Environ(), "BE_KILLED=1"), out
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		return func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	})
}

func TestSignalIsAStatus(t *testing.T) {
	if status, err := (shell.Command{Args: []string{"sh", "-c", "kill -9 $$"}}).Run(t.Context()); status != 137 || err != nil {
		t.Errorf("status %d, %v", status, err)
	}
}

func TestTerminalControlsThePrograms(t *testing.T) {
	env := os.Environ()
	readsTheTerminal(t, env)
	hideBash(t)
	readsTheTerminal(t, env)
}

func readsTheTerminal(t *testing.T, env []string) {
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer tty.Close()
	_, _ = master.WriteString("yes\n")
	var out strings.Builder
	c := shell.Command{Line: `sh -c 'read x </dev/tty; echo got $x' | cat`, Env: env, Stdin: tty, Stdout: &out, Stderr: &out, Terminal: true}
	if status, err := c.Run(t.Context()); status != 0 || err != nil || out.String() != "got yes\n" {
		t.Errorf("got %q, status %d, %v", &out, status, err)
	}
}
