// Package command runs the programs besides go and git that the release checks rely on.
package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// maxOutputMiB is the most that a command may print to stdout, or to stderr.
const maxOutputMiB = 128

// ErrExited is wrapped by the error for a command that ran, and did not exit with 0.
var ErrExited = errors.New("exited")

// Output runs c and gives its stdout, also beside an error. The error calls c by name.
func Output(ctx context.Context, name string, c shell.Command) ([]byte, error) {
	stdout, stderr := shell.Capped{MiB: maxOutputMiB}, shell.Capped{MiB: maxOutputMiB}
	c.Stdout, c.Stderr, c.Env = &stdout, &stderr, git.Unbind(c.Env, nil)

	status, err := c.Run(ctx)
	if err != nil {
		return nil, err
	}
	if status != 0 {
		said := strings.TrimRight("\n"+strings.TrimSpace(stderr.String()), "\n")
		return stdout.Bytes(), fmt.Errorf("`%s` %w with %d%s", name, ErrExited, status, said)
	}
	return stdout.Bytes(), nil
}
