//go:build unix

package scratch

import (
	"os/exec"
	"syscall"
)

// Detach keeps what ends this process or its terminal from reaching cmd.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
