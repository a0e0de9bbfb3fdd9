//go:build !windows

package progress

import (
	"os"

	"golang.org/x/term"
)

func takesEscapes(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
