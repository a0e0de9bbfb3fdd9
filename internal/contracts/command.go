package contracts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sandbox"
	"github.com/qualitygate/qualitygate/internal/shell"
	"github.com/qualitygate/qualitygate/internal/source"
)

const (
	defaultTimeout = 2 * time.Minute
	maxOutput      = 16 << 20
	// shownOutput is how much of the end of stderr an error quotes.
	shownOutput = 4 << 10
)

// download fetches what the projects need while the user's credentials are at
// hand. If that fails, a command that needs it will say so.
func download(ctx context.Context, set *source.Set) {
	for _, p := range set.Projects {
		for _, m := range p.Modules {
			if len(m.File.Require) > 0 {
				_, _ = shell.Command{Args: []string{"go", "list", "-e", "all"}, Dir: p.Dir, Env: p.Env()}.Run(ctx)
				break
			}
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
	if start := strings.TrimSpace(text); !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") || !json.Valid([]byte(text)) {
		return &snapshot{kind: textOutput, body: unixText(scrub(text))}, nil
	}
	value, err := jsondiff.Parse(text, finding.Place{})
	if err != nil {
		return nil, err
	}
	value.Rewrite(scrub)
	return &snapshot{kind: jsonOutput, json: value}, nil
}

// output gives stdout or, if that is empty, stderr, where many programs print their help.
func (c Command) output(ctx context.Context, root string, env []string) (string, error) {
	limit := cmp.Or(c.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %v: mend it, or raise its `timeout`", limit))
	defer cancel()
	var stdout, stderr capped
	status, err := shell.Command{Line: c.Run, Dir: root, Env: env, Stdout: &stdout, Stderr: &stderr}.Run(ctx)
	if err == nil && status != c.Exit {
		err = fmt.Errorf("exited with status %d, not %d: mend it, or expect that with `exit: %[1]d`", status, c.Exit)
	}
	if err == nil {
		return cmp.Or(stdout.text.String(), stderr.text.String()), nil
	}
	said := stderr.text.String()
	if cut := len(said) - shownOutput; cut > 0 {
		said = fmt.Sprintf("(%d earlier bytes of stderr are left out)\n%s", cut, said[cut:])
	}
	return "", fmt.Errorf("`%s` %w\n%s", strings.TrimSpace(c.Run), err, said)
}

type capped struct{ text strings.Builder }

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxOutput {
		return 0, fmt.Errorf("printed more than the limit of %d MiB: make it print less", maxOutput>>20)
	}
	return c.text.Write(p)
}

// goRunDir is where `go run` keeps a program, whose usage text often has its path.
var goRunDir = regexp.MustCompile(`[^\s"'=]*[/\\](?:go-build\d+[/\\]b\d+[/\\]exe|[0-9a-f]{2}[/\\][0-9a-f]{64}-d)[/\\]`)

// scrubber gives a function that takes out what depends on the machine or the run.
func (c Command) scrubber(root, sandboxDir string) func(string) string {
	resolved, _ := filepath.EvalSymlinks(root)
	var redactions []*regexp.Regexp
	for _, expr := range c.Redact {
		redactions = append(redactions, regexp.MustCompile("(?m)"+expr)) // the config has checked it
	}
	return func(text string) string {
		if strings.Contains(text, "go-build") || strings.Contains(text, "-d"+string(filepath.Separator)) {
			text = goRunDir.ReplaceAllString(text, "")
		}
		for _, dir := range [][2]string{{sandboxDir, "$SANDBOX"}, {root, "$ROOT"}, {cmp.Or(resolved, root), "$ROOT"}} {
			text = replacePath(replacePath(text, dir[0], dir[1]), filepath.ToSlash(dir[0]), dir[1])
		}
		for _, redaction := range redactions {
			text = redaction.ReplaceAllLiteralString(text, "<redacted>")
		}
		return text
	}
}

// replacePath replaces dir where it is no part of a longer name: a root of /app
// is not in /apple or /api/app.
func replacePath(text, dir, name string) string {
	inName := func(c byte) bool {
		return c == '_' || c == '-' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= utf8.RuneSelf
	}
	parts := strings.Split(text, dir)
	var out strings.Builder
	out.WriteString(parts[0])
	for i, after := range parts[1:] {
		if before := parts[i]; before != "" && inName(before[len(before)-1]) || after != "" && inName(after[0]) {
			out.WriteString(dir + after)
		} else {
			out.WriteString(name + after)
		}
	}
	return out.String()
}

// ignore drops the ignored paths from a snapshot, and gives those that it lacks.
func (c Command) ignore(s *snapshot) (unused []string) {
	if s.json == nil {
		return c.Ignore
	}
	for _, text := range c.Ignore {
		if path, _ := jsondiff.ParsePath(text); !s.json.Ignore(path) { // the config has checked it
			unused = append(unused, text)
		}
	}
	s.body = s.json.String()
	return unused
}
