//go:build unix

package shell

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
	// life is the guard's input.
	life *os.File
	// ids has the guard's process group, and those that descendants have made.
	ids map[int]bool
}

func newGroup() (*group, error) {
	input, life, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()

	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Dir, guard.Env, guard.Stdin = "/", []string{}, input
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	ready, err := guard.StdoutPipe()
	if err != nil {
		life.Close()
		return nil, err
	}
	if err := guard.Start(); err != nil {
		life.Close()
		return nil, err
	}

	_, err = ready.Read(make([]byte, 1))
	return &group{guard, life, map[int]bool{guard.Process.Pid: true}}, err
}

// start runs cmd in the group. A terminal needs a session, which is a group of
// its own, and which is hung up if this process dies.
func (g *group) start(cmd *exec.Cmd, terminal bool) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.guard.Process.Pid}
	if terminal {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	}
	if err := cmd.Start(); err != nil {
		return err
	}

	if terminal {
		g.ids[cmd.Process.Pid] = true
	}
	return nil
}

// terminate asks the group, our running children and their descendants to stop.
func (g *group) terminate(children []*os.Process) {
	for _, child := range children {
		g.findGroups(child.Pid)
	}
	g.signal(syscall.SIGTERM)
}

// findGroups notes the group of a process and, where Linux lists them, those of
// its descendants.
func (g *group) findGroups(pid int) {
	//qualitygate:ignore branches it fails only for a process that ends between being listed and being asked about
	if pgid, err := syscall.Getpgid(pid); err == nil {
		g.ids[pgid] = true
	}

	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // a thread that has ended has none
		for field := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(field)
			g.findGroups(child)
		}
	}
}

func (g *group) signal(s syscall.Signal) {
	for id := range g.ids {
		_ = syscall.Kill(-id, s) // it fails only for a group that is gone
	}
}

// busy reports whether any process but the guard still runs.
func (g *group) busy() bool {
	for id := range g.ids {
		if slices.ContainsFunc(members(id), func(pid int) bool { return pid != g.guard.Process.Pid }) {
			return true
		}
	}
	return false
}

func (g *group) kill() {
	g.signal(syscall.SIGKILL)
	g.life.Close()
	_ = g.guard.Wait() // it was killed
}
