//go:build unix

package dialog

import (
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Supported says why this system cannot run a dialog.
func Supported() error { return nil }

// openTerminal gives both ends of a terminal that is too wide to wrap a command.
// After an error, the garbage collector closes what was opened.
func openTerminal() (master, terminal *os.File, err error) {
	blocking, terminal, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	if err := pty.Setsize(blocking, &pty.Winsize{Rows: 50, Cols: 500}); err != nil {
		return nil, nil, err
	}

	// Only a file that does not block when it is made can have deadlines.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	err = unix.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), "terminal"), terminal, err
}
