package shell_test

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

func TestOutputAndStatus(t *testing.T) {
	hostile := []string{"a b", "$(exit 9); *", "-e"}
	for name, c := range map[string]struct {
		shell.Command
		want   string
		status int
	}{
		"order of both streams":   {shell.Command{Line: "echo a; echo b >&2; echo c; exit 3"}, "a\nb\nc\n", 3},
		"arguments are appended":  {shell.Command{Line: "true && printf '[%s]'", Args: hostile}, "[a b][$(exit 9); *][-e]", 0},
		"arguments have a place":  {shell.Command{Line: `echo "$2"; echo end`, Args: hostile}, "$(exit 9); *\nend\n", 0},
		"a function has its own":  {shell.Command{Line: `f() { echo "$1"; }; f`, Args: hostile}, "a b\n", 0},
		"a quoted word is text":   {shell.Command{Line: "printf %s " + shell.Quote(`'$(exit 9)" *`)}, `'$(exit 9)" *`, 0},
		"stdin":                   {shell.Command{Line: "read x; echo $x$x", Stdin: strings.NewReader("ab\n")}, "abab\n", 0},
		"last value wins":         {shell.Command{Line: "echo $A", Env: []string{"A=1", "A=2"}}, "2\n", 0},
		"exported to programs":    {shell.Command{Line: "GOARCH=mips go env GOARCH"}, "mips\n", 0},
		"unset for programs":      {shell.Command{Line: "export GOOS=plan9 GOARCH=(a b); (unset GOOS; go env GOOS GOARCH)"}, runtime.GOOS + "\n" + runtime.GOARCH + "\n", 0},
		"a program":               {shell.Command{Args: []string{"go", "env", "GOOS"}, Env: append(os.Environ(), "GOOS=plan9")}, "plan9\n", 0},
		"numbers are compared":    {shell.Command{Line: `[ " 7" -lt 10 ] && test -1 -ne 0 && [ -eq = -eq ] && echo yes`}, "yes\n", 0},
		"no text is zero":         {shell.Command{Line: `[ "$none" -eq 0 ]`}, "[: \"\" is not a whole number\n", 1},
		"nor is a fraction":       {shell.Command{Line: "test 80 -ge 99.5"}, "test: \"99.5\" is not a whole number\n", 1},
		"a program that fails":    {shell.Command{Line: "go no-such-command 2>/dev/null"}, "", 2},
		"a program that is amiss": {shell.Command{Line: "no-such-program 2>/dev/null"}, "", 127},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			c.Stdout, c.Stderr = &out, &out
			if status, err := c.Run(t.Context()); err != nil || status != c.status || out.String() != c.want {
				t.Errorf("got %q, status %d, %v; want %q, status %d", &out, status, err, c.want, c.status)
			}
		})
	}
}

func TestCommandsThatCannotRun(t *testing.T) {
	for want, c := range map[string]shell.Command{
		"not a shell command":        {Line: "echo 'a"},
		"the command is empty":       {Line: "# nothing"},
		"no place for arguments":     {Line: "(true)", Args: []string{"a"}},
		"where they belong":          {Line: "A=1", Args: []string{"a"}},
		"is empty":                   {},
		"cannot run no-such-program": {Args: []string{"no-such-program"}},
		"no-such-dir":                {Line: "true", Dir: "no-such-dir"},
	} {
		if _, err := c.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", c, err, want)
		}
	}
	if shell.Check("a |") == nil || shell.Check("a | b") != nil {
		t.Error("Check does not tell shell text from other text")
	}
	if shell.CheckArguments("(a)") == nil || shell.CheckArguments("a") != nil {
		t.Error("CheckArguments does not tell which line can take them")
	}
	if shell.UsesArguments(`a "$1" |`) || shell.UsesArguments("a $b") || !shell.UsesArguments(`a "$1"`) {
		t.Error("UsesArguments does not tell which line has a place for them")
	}
}

func TestEndOfContextIsTheError(t *testing.T) {
	late := errors.New("late")
	ctx, cancel := context.WithTimeoutCause(t.Context(), 20*time.Millisecond, late)
	defer cancel()
	if _, err := (shell.Command{Line: "while true; do true; done"}).Run(ctx); !errors.Is(err, late) {
		t.Errorf("got %v", err)
	}
	var out strings.Builder
	if _, err := (shell.Command{Args: []string{"go", "version"}, Stdout: &out}).Run(ctx); !errors.Is(err, late) || out.Len() > 0 {
		t.Errorf("a program was started too late: got %q, %v", &out, err)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestWriterErrorStopsAFlood(t *testing.T) {
	full := writerFunc(func([]byte) (int, error) { return 0, io.ErrShortBuffer })
	if _, err := (shell.Command{Line: "while true; do echo y; done", Stdout: full, Stderr: full}).Run(t.Context()); !errors.Is(err, io.ErrShortBuffer) {
		t.Errorf("got %v", err)
	}
}
