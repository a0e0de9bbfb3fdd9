package testexec

import (
	"errors"
	"os"
	"os/exec"
)

// become runs a program and exits as it does, since Windows cannot replace a process.
func become(args, env []string) error {
	cmd := &exec.Cmd{Path: args[0], Args: args, Env: env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	}
	return err
}
