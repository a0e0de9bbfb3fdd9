// Package command runs the programs that the release checks rely on.
package command

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// A Failure is a command that ran, and did not exit with 0.
type Failure struct {
	Name   string
	Status int
	Stderr string
}

func (f *Failure) Error() string {
	return strings.TrimSpace(fmt.Sprintf("`%s` exited with %d\n%s", f.Name, f.Status, f.Stderr))
}

// maxOutputMiB is the most that a command may print to stdout, or to stderr.
const maxOutputMiB = 128

// Output runs c and gives its stdout, also beside an error.
func Output(ctx context.Context, c shell.Command) ([]byte, error) {
	stdout, stderr := shell.Capped{MiB: maxOutputMiB}, shell.Capped{MiB: maxOutputMiB}
	c.Stdout, c.Stderr = &stdout, &stderr
	c.Env = git.Unbind(c.Env, nil)
	status, err := c.Run(ctx)
	if err == nil && status != 0 {
		name := c.Line
		for _, arg := range c.Args {
			if strings.HasPrefix(arg, "-") {
				break
			}
			name += " " + arg
		}
		err = &Failure{strings.TrimSpace(name), status, strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), err
}

// Go runs the go command on the module in dir alone, whatever workspace is around it.
func Go(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	return Output(ctx, shell.Command{Args: append([]string{"go"}, args...), Dir: dir, Env: append(env[:len(env):len(env)], "GOWORK=off")})
}

// Decode reads JSON values that follow one another, as go and gh print them.
func Decode[T any](stream []byte) ([]T, error) {
	var values []T
	for decoder := json.NewDecoder(bytes.NewReader(stream)); ; {
		var value T
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF):
			return values, nil
		case err != nil:
			return values, err
		}
		values = append(values, value)
	}
}
