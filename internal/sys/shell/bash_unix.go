//go:build unix

package shell

import (
	"os/exec"
	"slices"
)

// findBash gives the bash in our own PATH, or "". A command's PATH has no say.
func findBash() string {
	path, err := exec.LookPath("bash")
	if err != nil {
		return ""
	}
	return path
}

// inBash gives the command that has bash run c.Line.
func (c Command) inBash(bash string) Command {
	c.Args = slices.Concat([]string{bash}, bashFlags, []string{c.Line, "bash"}, c.Args)
	return c
}
