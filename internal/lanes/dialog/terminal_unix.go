//go:build unix

package dialog

import (
	"cmp"
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Supported says why this system cannot run a dialog.
func Supported() error { return nil }

// openTerminal gives both ends of a terminal that is too wide to wrap a command.
func openTerminal() (keyboard, terminal *os.File, err error) {
	blocking, terminal, unopened := pty.Open()
	// Only a file that does not block when it is made can have deadlines.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	blocking.Close()
	err = cmp.Or(unopened, err, unix.SetNonblock(fd, true), unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 500}))
	return os.NewFile(uintptr(fd), "terminal"), terminal, err
}
