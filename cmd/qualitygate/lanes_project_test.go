//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// laneDeadline bounds waits that take a moment on an idle machine.
const laneDeadline = 90 * time.Second

// A laneProject is a project with a cache and a TMPDIR of its own. It has no home,
// since the go command starts a process in a new one that outlives the test.
//
// In its config, HANG is a command that starts a tree of processes and waits.
// All of them hold a named pipe open, so its end shows that none is left. SPOT
// is a directory outside of the project and the sandbox.
type laneProject struct {
	*testing.T
	dir, spot, tmp, cache string
	env                   []string
}

func newLaneProject(t *testing.T, config string) *laneProject {
	t.Helper()
	p := &laneProject{T: t, dir: filepath.Join(t.TempDir(), "my café's project"), spot: t.TempDir(), tmp: t.TempDir(), cache: t.TempDir()}
	p.env = append(goEnv(t), "PATH="+os.Getenv("PATH"), "HOME="+os.DevNull, "TMPDIR="+p.tmp, "QUALITYGATE_CACHE="+p.cache,
		"GOCOVERDIR="+os.Getenv("GOCOVERDIR"))
	p.check(syscall.Mkfifo(filepath.Join(p.spot, "pipe"), 0o600))
	const hang = `test -e SPOT/calm || sh -c '(sleep 600 & sleep 600) & echo up; wait' > SPOT/pipe`
	p.write(".qualitygate.yaml", strings.ReplaceAll(strings.ReplaceAll(config, "HANG", hang), "SPOT", "'"+p.spot+"'"))
	return p
}

func (p *laneProject) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// write takes a path in the project, or an absolute one.
func (p *laneProject) write(path, text string) {
	p.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.dir, path)
	}
	p.check(os.MkdirAll(filepath.Dir(path), 0o777))
	p.check(os.WriteFile(path, []byte(text), 0o666))
}

// runDir gives the directory in which a run is stored.
func (p *laneProject) runDir(id string) string {
	dirs, _ := fs.Glob(os.DirFS(p.cache), "lanes/*/runs/"+id)
	return filepath.Join(p.cache, dirs[0])
}

// calm makes HANG return at once.
func (p *laneProject) calm() { p.write(filepath.Join(p.spot, "calm"), "") }

// trace gives the words that steps have added to SPOT/trace.
func (p *laneProject) trace() string {
	text, _ := os.ReadFile(filepath.Join(p.spot, "trace"))
	return strings.Join(strings.Fields(string(text)), " ")
}

// A laneProcess is a program in a process group of its own, as a shell starts it.
type laneProcess struct {
	*exec.Cmd
	p              *laneProject
	stdout, stderr bytes.Buffer
}

func (p *laneProject) startProgram(program string, args ...string) *laneProcess {
	p.Helper()
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGHUP} {
		// Under nohup or & we ignore these, and so would the program unless we catch them.
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	c := &laneProcess{Cmd: exec.CommandContext(p.Context(), program, args...), p: p}
	c.Dir, c.Env, c.Stdout, c.Stderr = p.dir, p.env, &c.stdout, &c.stderr
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.check(c.Start())
	return c
}

func (p *laneProject) start(args ...string) *laneProcess {
	p.Helper()
	return p.startProgram("qualitygate", args...)
}

// signal goes to the whole group, as Ctrl-C does.
func (c *laneProcess) signal(s syscall.Signal) { c.p.check(syscall.Kill(-c.Process.Pid, s)) }

// ends waits for a status, -1 for a signal, and for texts in the output. It gives stdout.
func (c *laneProcess) ends(status int, texts ...string) string {
	c.p.Helper()
	defer time.AfterFunc(laneDeadline, func() { _ = c.Process.Signal(syscall.SIGQUIT) }).Stop()
	_ = c.Wait()
	output := c.stdout.String() + c.stderr.String()
	if got := c.ProcessState.ExitCode(); got != status {
		c.p.Fatalf("%q: exit status %d, want %d\n%s", c.Args, got, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			c.p.Fatalf("%q did not print %q\n%s", c.Args, text, output)
		}
	}
	return c.stdout.String()
}

// hanging waits until HANG has started. Its result waits until all of that is gone.
func (p *laneProject) hanging() (gone func()) {
	p.Helper()
	events := make(chan struct{}, 2)
	go func() {
		pipe, err := os.Open(filepath.Join(p.spot, "pipe"))
		if err != nil {
			return
		}
		defer pipe.Close()
		_, _ = bufio.NewReader(pipe).ReadString('\n')
		events <- struct{}{}
		_, _ = io.Copy(io.Discard, pipe)
		events <- struct{}{}
	}()
	p.until("the step has started", func() bool { return len(events) > 0 })
	return func() {
		p.Helper()
		p.until("the step's processes are gone", func() bool { return len(events) == 2 })
	}
}

func (p *laneProject) until(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(laneDeadline); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("it is still not true that %s", what)
		}
	}
}

// emptied waits until nothing is left in the directories.
func (p *laneProject) emptied(dirs ...string) {
	p.Helper()
	for _, dir := range dirs {
		p.until(dir+" is empty", func() bool {
			left, _ := fs.Glob(os.DirFS(dir), "*")
			return len(left) == 0
		})
	}
}

func (p *laneProject) wantTrace(want string) {
	p.Helper()
	if got := p.trace(); got != want {
		p.Fatalf("the steps that ran are %q, want %q", got, want)
	}
}

// stopLatest leaves no run in the background after a test that failed.
func (p *laneProject) stopLatest() {
	stop := exec.Command("qualitygate", "runs", "stop") // the test's context has ended
	stop.Dir, stop.Env = p.dir, p.env
	_ = stop.Run()
}
