package dialog

import (
	"errors"
	"os"
)

// Supported says why this system cannot run a dialog.
func Supported() error {
	return errors.New("a dialog needs a pseudo-terminal, which is not supported on Windows: use WSL or --remote")
}

func openTerminal() (master, terminal *os.File, err error) { return nil, nil, Supported() }
