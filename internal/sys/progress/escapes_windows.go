package progress

import (
	"os"

	"golang.org/x/sys/windows"
)

// takesEscapes asks a console to interpret escape sequences, which it does not
// by default.
func takesEscapes(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
