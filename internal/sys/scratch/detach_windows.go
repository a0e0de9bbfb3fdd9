package scratch

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detach keeps what ends this process or its console from reaching cmd.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
