// Package testenv is for tests that need a program besides go, git and make.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
)

// A Test is a *testing.T, or a script's equivalent.
type Test interface {
	Skip(args ...any)
	Fatal(args ...any)
}

// Need gives the path of a program, or skips the named test. The skip is also
// added to the file that QUALITYGATE_SKIPS names, from which `make test` lists
// the skips and, in CI, fails on them.
func Need(t Test, test, program string) string {
	path, err := exec.LookPath(program)
	if err == nil {
		return path
	}
	message := fmt.Sprintf("skipped %s: %s is not installed", test, program)
	if log := os.Getenv("QUALITYGATE_SKIPS"); log != "" {
		f, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		fmt.Fprintln(f, message)
	}
	t.Skip(message)
	return ""
}
