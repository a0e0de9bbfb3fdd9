package shell

import (
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object. The system kills its processes when its handle is
// closed, as it is when this process dies.
type group struct{ job windows.Handle }

func newGroup() (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return &group{job}, err
}

// start runs cmd in the job. Assigning fails for a process that has exited.
func (g *group) start(cmd *exec.Cmd, _ bool) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(g.job, windows.Handle(process))
	})
	return nil
}

// busy is false, since terminate leaves nothing running.
func (g *group) busy() bool { return false }

// terminate kills at once: Windows has no signal that asks.
func (g *group) terminate(children []*os.Process) {
	_ = windows.TerminateJobObject(g.job, 1)
	for _, child := range children {
		_ = child.Kill()
	}
}

func (g *group) kill() { _ = windows.CloseHandle(g.job) }
