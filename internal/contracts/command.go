package contracts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

const (
	defaultTimeout = 2 * time.Minute
	maxOutputMiB   = 16
	maxLines       = 500_000
	// shownOutput is how much of the end of stderr an error quotes.
	shownOutput = 4 << 10
)

// download fetches what the projects need while the user's credentials are at
// hand. If that fails, a command that needs it will say so.
func download(ctx context.Context, set *source.Set) {
	for _, p := range set.Projects {
		if slices.ContainsFunc(p.Modules, func(m *source.Module) bool { return len(m.File.Require) > 0 }) {
			goCommand := gocmd.Command{Dir: p.Dir, Env: p.Env()}
			env, _ := goCommand.Settings(ctx, "GOFLAGS")
			_, _ = goCommand.Output(ctx, slices.Concat([]string{"list", "-e"}, env.Readonly(), []string{"all"})...)
		}
	}
}

// take runs the command in a sandbox of its own, from the project's root.
func (c Command) take(ctx context.Context, root string) (s *snapshot, err error) {
	box, err := sandbox.New(ctx, sandbox.Options{Keep: c.Keep, Set: []string{"NO_COLOR=1", "TZ=UTC"}})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, box.Remove()) }()

	text, err := c.output(ctx, root, box.Env)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, errors.New("the output is not UTF-8 text: print it as text, or print its checksum")
	}

	scrub := c.scrubber(root, box.Dir)
	text = unixText(text)
	if strings.IndexAny(strings.TrimSpace(text), "{[") == 0 && json.Valid([]byte(text)) {
		value, err := jsondiff.Parse(text, finding.Place{})
		if err != nil {
			return nil, err
		}
		value.Rewrite(scrub)
		return &snapshot{kind: jsonOutput, json: value}, nil
	}

	if strings.Count(text, "\n") > maxLines {
		return nil, fmt.Errorf("the output has more than the limit of %d lines: make it print less", maxLines)
	}
	return &snapshot{kind: textOutput, body: unixText(scrub(text))}, nil
}

// output gives stdout or, if that is empty, stderr, where many programs print their help.
func (c Command) output(ctx context.Context, root string, env []string) (string, error) {
	limit := cmp.Or(c.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %v: fix it, or raise its `timeout`", limit))
	defer cancel()
	stdout, stderr := shell.Capped{MiB: maxOutputMiB}, shell.Capped{MiB: maxOutputMiB}
	status, err := shell.Command{Line: c.Run, Dir: root, Env: env, Stdout: &stdout, Stderr: &stderr}.Run(ctx)
	switch {
	case err == nil && status == c.Exit:
		return cmp.Or(stdout.String(), stderr.String()), nil
	case err == nil:
		err = fmt.Errorf("exited with status %d, not %d: fix it, or expect that with `exit: %[1]d`", status, c.Exit)
	}

	said := stderr.String()
	if cut := len(said) - shownOutput; cut > 0 {
		said = fmt.Sprintf("(%d earlier bytes of stderr are left out)\n%s", cut, said[cut:])
	}
	return "", fmt.Errorf("`%s` %w\n%s", strings.TrimSpace(c.Run), err, said)
}

// ignore drops the ignored paths from a snapshot, and gives those that it lacks.
func (c Command) ignore(s *snapshot) (unused []string) {
	if s.json == nil {
		return c.Ignore
	}
	for _, text := range c.Ignore {
		if path, _ := jsonpath.Parse(text); !s.json.Ignore(path) { // the config has checked it
			unused = append(unused, text)
		}
	}
	s.body = s.json.String()
	return unused
}
