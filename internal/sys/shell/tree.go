package shell

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

// grace is the time between asking processes to stop and killing them.
const grace = 2 * time.Second

// A tree is all the processes of one command.
type tree struct {
	group     *group
	terminal  io.Reader
	maxMemory uint64
	// stop ends the processes, once the command's context has ended. Every caller
	// waits until they are gone.
	stop func()

	mu       sync.Mutex
	children map[*os.Process]bool
	running  sync.WaitGroup
}

func newTree() (*tree, error) {
	g, err := newGroup()
	if err != nil {
		return nil, fmt.Errorf("cannot start a process: %w", err)
	}
	t := &tree{group: g, children: map[*os.Process]bool{}}
	t.stop = sync.OnceFunc(t.end)
	return t, nil
}

func (t *tree) run(ctx context.Context, hc interp.HandlerContext, args []string) error {
	path, err := interp.LookPathDir(hc.Dir, hc.Env, args[0])
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", args[0], err)
	}

	cmd := &exec.Cmd{Path: path, Args: args, Dir: hc.Dir, Env: exported(hc.Env), Stdin: hc.Stdin, Stdout: hc.Stdout, Stderr: hc.Stderr, WaitDelay: grace}
	if err := t.start(ctx, cmd); err != nil {
		return fmt.Errorf("cannot run %s: %w", args[0], err)
	}
	defer t.running.Done()

	_ = cmd.Wait() // the state says more
	t.mu.Lock()
	delete(t.children, cmd.Process)
	t.mu.Unlock()

	status := cmd.ProcessState.ExitCode()
	if wait := cmd.ProcessState.Sys().(syscall.WaitStatus); wait.Signaled() {
		status = 128 + int(wait.Signal())
	}
	if status == 0 {
		return nil
	}
	return interp.ExitStatus(min(uint(status), 255)) // Windows has more, and 256 must not pass for 0
}

func (t *tree) start(ctx context.Context, cmd *exec.Cmd) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ctx.Err() != nil { // stop may have come and gone
		return interp.ExitStatus(128 + uint8(syscall.SIGTERM))
	}
	if err := t.group.start(cmd, t.terminal != nil && cmd.Stdin == t.terminal); err != nil {
		return err
	}
	limitMemory(cmd.Process.Pid, t.maxMemory)
	t.children[cmd.Process] = true
	t.running.Add(1)
	return nil
}

func (t *tree) end() {
	t.mu.Lock()
	t.group.terminate(slices.Collect(maps.Keys(t.children)))
	t.mu.Unlock()

	// bash dies at once, and the programs that it started must still get their time.
	for deadline := time.Now().Add(grace); t.busy() && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}

	t.group.kill()
	t.running.Wait()
}

func (t *tree) busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.children) > 0 || t.group.busy()
}

// exported lists a program's environment. Inner scopes come later, and can unset.
func exported(env expand.Environ) []string {
	list := []string{}
	for name, v := range maps.Collect(env.Each) {
		if v.IsSet() && v.Exported && v.Kind == expand.String {
			list = append(list, name+"="+v.String())
		}
	}
	slices.Sort(list)
	return list
}
