package capture

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Reads reports whether checking a needs the output to be kept.
func Reads(a *lanes.Assert) bool {
	return a != nil && len(a.StdoutContains)+len(a.StderrContains)+len(a.StdoutMatches)+len(a.StderrMatches)+
		a.MinLines+len(a.JSONEquals)+len(a.JSONGte) > 0
}

// Check gives a reason for each assertion that does not hold. Without
// assertions, the status must be 0. If ctx ends, the output seems to.
func (o *Output) Check(ctx context.Context, a *lanes.Assert, status int) (reasons []string) {
	fail := func(format string, args ...any) { reasons = append(reasons, fmt.Sprintf(format, args...)) }
	if a == nil {
		a = &lanes.Assert{}
	}
	if status != a.Exit {
		fail("exit status %d, want %d", status, a.Exit)
	}

	open := func(file int) *bufio.Reader { return bufio.NewReaderSize(UntilDone(ctx, o.read(file)), 64<<10) }
	for file, s := range []struct {
		name            string
		texts, patterns []string
	}{{"stdout", a.StdoutContains, a.StdoutMatches}, {"stderr", a.StderrContains, a.StderrMatches}} {
		for _, text := range s.texts {
			if !contains(open(file), []byte(text)) {
				fail("%s does not contain %q", s.name, text)
			}
		}
		for _, pattern := range s.patterns {
			if !regexp.MustCompile("(?m)" + pattern).MatchReader(unixLines{open(file)}) {
				fail("%s does not match `%s`", s.name, pattern)
			}
		}
	}

	if a.MinLines > 0 {
		if n := countLines(open(0), a.MinLines); n < a.MinLines {
			fail("stdout has %s, want at least %d", spelling.Count(n, "line"), a.MinLines)
		}
	}
	return append(reasons, o.checkJSON(a)...)
}

// UntilDone gives a reader that fails once ctx has ended, so that Ctrl-C cuts a long read short.
func UntilDone(ctx context.Context, r io.Reader) io.Reader { return untilDone{ctx, r} }

type untilDone struct {
	ctx context.Context
	io.Reader
}

func (r untilDone) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// unixLines reads CRLF as LF, so that $ matches before either.
type unixLines struct{ *bufio.Reader }

func (r unixLines) ReadRune() (rune, int, error) {
	if next, _ := r.Peek(2); string(next) == "\r\n" {
		_, _ = r.Discard(1)
	}
	return r.Reader.ReadRune()
}

func contains(r io.Reader, text []byte) bool {
	window := make([]byte, len(text)+64<<10)
	for held := 0; ; {
		n, err := io.ReadFull(r, window[held:])
		if found := bytes.Contains(window[:held+n], text); found || err != nil {
			return found
		}
		held = copy(window, window[len(window)-len(text):])
	}
}

// countLines counts the lines that are not blank, up to enough.
func countLines(r io.ByteReader, enough int) (n int) {
	for counted := false; n < enough; {
		switch b, err := r.ReadByte(); {
		case err != nil:
			return n
		case b == '\n':
			counted = false
		case b > ' ' && !counted:
			n, counted = n+1, true
		}
	}
	return n
}
