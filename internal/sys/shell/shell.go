// Package shell runs a user's command, and leaves none of its processes behind.
//
// Shell text is interpreted in this process, so it means the same on every
// system. The interpreter has no job control: $! is no process id.
package shell

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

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
	// Terminal says that Stdin is a pseudo-terminal, which then controls each
	// program that reads from it. Windows ignores it.
	Terminal bool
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
	if c.Env == nil {
		c.Env = os.Environ()
	}
	var t *tree
	out, err := openStreams(c.Stdout, c.Stderr, cancel)
	if err == nil {
		t, err = newTree()
	}
	if err != nil {
		return 0, errors.Join(err, out.close())
	}
	if c.Terminal {
		t.terminal = c.Stdin
	}
	context.AfterFunc(ctx, t.stop)
	err = c.run(ctx, t, out)
	stopped := context.Cause(ctx)
	cancel(nil) // for the interpreter's background jobs
	t.stop()
	if failed := cmp.Or(stopped, out.close()); failed != nil {
		return 0, failed
	}
	if code, exited := errors.AsType[interp.ExitStatus](err); exited {
		return int(code), nil
	}
	return 0, err
}

func (c Command) run(ctx context.Context, t *tree, out *streams) error {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return err
	}
	if c.Line == "" && len(c.Args) > 0 {
		env := expand.ListEnviron(append(c.Env[:len(c.Env):len(c.Env)], "PWD="+dir)...)
		return t.run(ctx, interp.HandlerContext{Dir: dir, Env: env, Stdin: c.Stdin, Stdout: out.stdout, Stderr: out.stderr}, c.Args)
	}
	script, err := parse(c.Line, len(c.Args) > 0)
	if err != nil {
		return err
	}
	runner, err := interp.New(
		interp.Dir(dir), interp.Env(expand.ListEnviron(c.Env...)), interp.StdIO(c.Stdin, out.stdout, out.stderr),
		interp.Params(append([]string{"--"}, c.Args...)...), interp.CallHandler(mendBuiltins),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return t.exec }))
	if err != nil {
		return err
	}
	return runner.Run(ctx, script)
}
