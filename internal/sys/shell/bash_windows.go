package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// findBash gives the bash of Git for Windows, or "". It does not look in PATH,
// where bash.exe is WSL's: another system, with other files and programs.
var findBash = sync.OnceValue(func() string {
	var roots []string
	if out, err := exec.Command("git", "--exec-path").Output(); err == nil {
		// That is ROOT/mingw64/libexec/git-core, whatever shim starts git.
		roots = append(roots, filepath.Join(strings.TrimSpace(string(out)), "..", "..", ".."))
	}
	roots = append(roots, filepath.Join(os.Getenv("ProgramFiles"), "Git"), filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs", "Git"))

	for _, root := range roots {
		// Unlike usr/bin/bash.exe, this one puts Git's Unix tools in PATH.
		bash := filepath.Join(root, "bin", "bash.exe")
		if _, err := os.Stat(bash); err == nil && filepath.IsAbs(bash) {
			return bash
		}
	}
	return ""
})

// inBash gives the command that has bash run c.Line. The text and its arguments
// go through the environment, because Git's bash splits a Windows command line
// by rules of its own, and expands wildcards in it.
func (c Command) inBash(bash string) Command {
	script := "unset QUALITYGATE_SCRIPT; set --"
	for _, arg := range c.Args {
		script += " " + Quote(arg)
	}
	c.Env = append(slices.Clip(c.Env), "QUALITYGATE_SCRIPT="+script+"; "+c.Line)
	c.Args = slices.Concat([]string{bash}, bashFlags, []string{`eval "$QUALITYGATE_SCRIPT"`, "bash"})
	return c
}
