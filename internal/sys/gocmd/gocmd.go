// Package gocmd asks the go command questions. What builds or tests the user's
// code runs under package shell instead, which ends a whole tree of processes.
package gocmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// ErrMissing is the error where there is no go command.
var ErrMissing = errors.New("the go command is not on PATH")

// A Command is the go command in a directory, with an environment.
type Command struct {
	Dir string
	Env []string
}

// Local is for answers that do not depend on the module, which may be broken or
// ask for a download.
func Local() Command {
	return Command{Env: append(os.Environ(), "GOTOOLCHAIN=local", "GO111MODULE=off")}
}

// Output gives what the command prints. The error has what it complains of.
func (c Command) Output(ctx context.Context, args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.Dir, c.Env, &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrMissing
	case err != nil:
		return nil, fmt.Errorf("go %s failed: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return out, nil
}

// Settings are the go command's variables, which `go env -w` can set as well as
// the environment.
type Settings map[string]string

// Settings gives the named variables.
func (c Command) Settings(ctx context.Context, names ...string) (Settings, error) {
	var s Settings
	out, err := c.Output(ctx, append([]string{"env", "-json"}, names...)...)
	err = cmp.Or(err, json.Unmarshal(out, &s))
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
