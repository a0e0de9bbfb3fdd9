// Package shell runs a user's command, and leaves none of its processes behind.
//
// Shell text is run by bash, with -e and -o pipefail. Only a machine without
// bash falls back on an interpreter in this process, and gets a warning.
package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

// A Command is a line of shell text, or a program with its arguments.
type Command struct {
	// Line is shell text. Without it, Args are a program and its arguments.
	Line string
	// Args are data, and are never read as shell text. Line gets them as "$@". If
	// it does not refer to them, they are added to its last command.
	Args []string
	// Dir is the working directory, and "" is ours.
	Dir string
	// Env is the whole environment, and nil is ours. The last value of a name counts.
	Env []string
	// Stdin is empty if nil. It cannot be the user's terminal, since the command
	// runs outside of its foreground group.
	Stdin io.Reader
	// Stdout and Stderr are discarded if nil. If they are equal, their order is
	// kept. A writer's error stops the command, and Run returns it.
	Stdout, Stderr io.Writer
	// Terminal says that Stdin is a pseudo-terminal, which then controls the
	// command. Windows ignores it.
	Terminal bool
	// MaxMemory, if set, is how many bytes each process may allocate. Only Linux enforces it.
	MaxMemory uint64
}

// Run runs the command and gives its exit status, which is 128+N after signal
// N. It returns an error only if there is no status: the command could not be
// started, a writer failed, or ctx ended, whose cause is then the error.
//
// When the command or ctx ends, every process that it started is asked to stop
// and is then killed. They are killed too if this process is. On Unix, a daemon
// that has left both its parent and its process group is out of reach.
func (c Command) Run(parent context.Context) (status int, err error) {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)

	out, err := openStreams(c.Stdout, c.Stderr, cancel)
	if err != nil {
		return 0, err
	}
	t, err := newTree()
	if err != nil {
		return 0, errors.Join(err, out.close())
	}
	if c.Terminal {
		t.terminal = c.Stdin
	}
	t.maxMemory = c.MaxMemory
	context.AfterFunc(ctx, t.stop)

	c.Stdout, c.Stderr = out.stdout, out.stderr
	err = c.run(ctx, t)
	out.awaitWriters()

	stopped := context.Cause(ctx)
	cancel(nil) // for the interpreter's background jobs
	t.stop()
	writeErr := out.close()
	if stopped != nil {
		return 0, stopped
	}
	if writeErr != nil {
		return 0, writeErr
	}

	if code, exited := errors.AsType[interp.ExitStatus](err); exited {
		return int(code), nil
	}
	return 0, err
}

// run gives any status but 0 as an interp.ExitStatus.
func (c Command) run(ctx context.Context, t *tree) (err error) {
	if c.Dir, err = filepath.Abs(c.Dir); err != nil {
		return err
	}
	// Starting a process would blame the program for a missing directory.
	if _, err := os.Stat(c.Dir); err != nil {
		return err
	}
	if c.Env == nil {
		c.Env = os.Environ()
	}
	c.Env = append(slices.Clip(c.Env), "PWD="+c.Dir)

	if c.Line != "" || len(c.Args) == 0 {
		if c.Line, err = prepare(c.Line, len(c.Args) > 0); err != nil {
			return err
		}
		bash := findBash()
		if bash == "" {
			return c.interpret(ctx, t)
		}
		c = c.inBash(bash)
	}

	env := expand.ListEnviron(c.Env...)
	return t.run(ctx, interp.HandlerContext{Dir: c.Dir, Env: env, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr}, c.Args)
}

// bashFlags keep a later command, or the end of a pipe, from hiding a failure.
// Without --norc, bash reads ~/.bashrc when it takes itself to be under sshd.
var bashFlags = []string{"--norc", "-e", "-o", "pipefail", "-c", "--"}
