//go:build unix

package shell

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// guardScript kills its process group when its input ends, as it does when this
// process dies, even by SIGKILL. It says when it is deaf to the other signals.
const guardScript = `trap '' HUP INT TERM TTIN TTOU; echo; read _; kill -s KILL 0`

// A group is a process group that is led by a guard.
type group struct {
	guard *exec.Cmd
	life  io.Closer
	// strays are descendants that have made a group of their own.
	strays []*os.Process
}

func newGroup() (*group, error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Dir, guard.Env, guard.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setpgid: true}
	life, noInput := guard.StdinPipe()
	ready, noOutput := guard.StdoutPipe()
	err := cmp.Or(noInput, noOutput)
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return nil, err
	}
	_, err = ready.Read(make([]byte, 1))
	return &group{guard: guard, life: life}, err
}

// start runs cmd in the group. A terminal needs a session, which is a group of
// its own, and which is hung up if this process dies.
func (g *group) start(cmd *exec.Cmd, terminal bool) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.guard.Process.Pid}
	if terminal {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	}
	return cmd.Start()
}

// left is told that cmd has exited.
func (g *group) left(cmd *exec.Cmd) {
	if cmd.SysProcAttr.Setsid {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
}

// terminate asks the group, our running children and their descendants to stop.
// Signals fail only for processes that are gone.
func (g *group) terminate(children []*os.Process) {
	for _, child := range children {
		g.findStrays(child.Pid)
	}
	_ = syscall.Kill(-g.guard.Process.Pid, syscall.SIGTERM)
	for _, p := range g.strays {
		_ = p.Signal(syscall.SIGTERM)
	}
}

// findStrays looks at a process and, where Linux lists them, its descendants.
func (g *group) findStrays(pid int) {
	//qualitygate:ignore branches it fails only for a process that ends between being listed and being asked about
	if pgid, err := syscall.Getpgid(pid); err == nil && pgid != g.guard.Process.Pid {
		p, _ := os.FindProcess(pid) // never fails on Unix
		g.strays = append(g.strays, p)
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(field)
			g.findStrays(child)
		}
	}
}

func (g *group) kill() {
	for _, p := range g.strays {
		_ = p.Kill()
		_ = p.Release()
	}
	_ = syscall.Kill(-g.guard.Process.Pid, syscall.SIGKILL)
	g.life.Close()
	_ = g.guard.Wait()
}
