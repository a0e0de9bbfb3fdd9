// Package gocmd runs the go command. What runs the user's code, such as go test,
// goes through package shell instead, which ends a whole tree of processes.
package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/sys/git"
)

// ErrMissing is the error where there is no go command.
var ErrMissing = errors.New("the go command is not on PATH")

// A Failure is a go command that ran, and did not exit with 0.
type Failure struct {
	// Verb is its first argument, such as "list".
	Verb string
	// Stderr is what it complained of or, if it said nothing, its exit status.
	Stderr string
}

func (f *Failure) Error() string { return fmt.Sprintf("go %s failed: %s", f.Verb, f.Stderr) }

// A Command is the go command in a directory, with an environment.
type Command struct {
	Dir string
	// Env is the whole environment, and nil is ours.
	Env []string
}

// Local is for answers that do not depend on the module, which may be broken or
// ask for a download.
func Local() Command {
	return Command{Env: append(os.Environ(), "GOTOOLCHAIN=local", "GO111MODULE=off")}
}

// Module is for the module in dir alone, whatever workspace is around it.
func Module(dir string) Command {
	return Command{Dir: dir, Env: append(os.Environ(), "PWD="+dir, "GOWORK=off")}
}

// Output gives what the command prints, also beside a [Failure].
func (c Command) Output(ctx context.Context, args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.Dir, c.Env, &stderr
	cmd.Env = git.Unbind(cmd.Environ(), nil) // it runs git in the module cache
	cmd.WaitDelay = 2 * time.Second          // if it is killed, a compiler or git may still hold its pipes

	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrMissing
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}

	failure := &Failure{Verb: args[0], Stderr: strings.TrimSpace(stderr.String())}
	if failure.Stderr == "" {
		failure.Stderr = err.Error()
	}
	return out, failure
}

// List runs go list, whose arguments must include -json, and decodes what it prints.
func List[T any](ctx context.Context, c Command, args ...string) ([]T, error) {
	out, err := c.Output(ctx, append([]string{"list"}, args...)...)
	if err != nil {
		return nil, err
	}
	return Decode[T](out)
}

// Decode reads JSON values that follow one another, as the go command prints
// them. Beside an error it gives those before it.
func Decode[T any](stream []byte) ([]T, error) {
	var values []T
	decoder := json.NewDecoder(bytes.NewReader(stream))
	for {
		var value T
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return values, err
		}
		values = append(values, value)
	}
}

// Settings are the go command's variables, which `go env -w` can set as well as
// the environment.
type Settings map[string]string

// Settings gives the named variables.
func (c Command) Settings(ctx context.Context, names ...string) (Settings, error) {
	out, err := c.Output(ctx, append([]string{"env", "-json"}, names...)...)
	if err != nil {
		return nil, err
	}
	var s Settings
	err = json.Unmarshal(out, &s)
	return s, err
}

// Readonly gives the flag, if GOFLAGS makes one necessary, that keeps a check
// from editing go.mod.
func (s Settings) Readonly() []string {
	if strings.Contains(s["GOFLAGS"], "-mod=mod") {
		return []string{"-mod=readonly"}
	}
	return nil
}

// Values gives the values of the named variables, in that order.
func (s Settings) Values(names []string) []string {
	var values []string
	for _, name := range names {
		values = append(values, s[name])
	}
	return values
}
