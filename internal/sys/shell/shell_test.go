package shell_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

func TestTheInterpreterWarnsOnce(t *testing.T) {
	if os.Getenv("BE_WARNED") != "" {
		expect(t, map[string]outcome{"first": {shell.Command{Line: "true"}, "", 0}, "second": {shell.Command{Line: "false"}, "", 1}})
		if _, err := (shell.Command{Line: bashOnly}).Run(t.Context()); err == nil {
			t.Error("text that only bash reads was run")
		}
		return
	}

	hideBash(t)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "BE_WARNED=1")
	if out, err := child.CombinedOutput(); err != nil || strings.Count(string(out), "warning: bash was not found") != 1 {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestBashAndTheInterpreterAgree(t *testing.T) {
	expect(t, portable())
	hideBash(t)
	expect(t, portable())
}

func portable() map[string]outcome {
	hostile := []string{"a b", "$(exit 9); *", "-e"}
	return map[string]outcome{
		"order of both streams":    {shell.Command{Line: "echo a; echo b >&2; echo c; exit 3"}, "a\nb\nc\n", 3},
		"a later command":          {shell.Command{Line: "false; echo hidden"}, "", 1},
		"the end of a pipe":        {shell.Command{Line: "(exit 4) | true"}, "", 4},
		"arguments are appended":   {shell.Command{Line: "true && printf '[%s]' # é", Args: hostile}, "[a b][$(exit 9); *][-e]", 0},
		"before a here-document":   {shell.Command{Line: "echo é <<END\ntext\nEND\n", Args: hostile[:1]}, "é a b\n", 0},
		"arguments have a place":   {shell.Command{Line: `echo "$2"; echo end`, Args: hostile}, "$(exit 9); *\nend\n", 0},
		"a function has its own":   {shell.Command{Line: `f() { echo "$1"; }; f`, Args: hostile}, "a b\n", 0},
		"a quoted word is text":    {shell.Command{Line: "printf %s " + shell.Quote(`'$(exit 9)" *`)}, `'$(exit 9)" *`, 0},
		"stdin":                    {shell.Command{Line: "read x; echo $x$x", Stdin: strings.NewReader("ab\n")}, "abab\n", 0},
		"last value wins":          {shell.Command{Line: "echo $A", Env: []string{"A=1", "A=2"}}, "2\n", 0},
		"exported to programs":     {shell.Command{Line: "GOARCH=mips go env GOARCH"}, "mips\n", 0},
		"unset for programs":       {shell.Command{Line: "export GOOS=plan9 GOARCH=(a b); (unset GOOS; go env GOOS GOARCH)"}, runtime.GOOS + "\n" + runtime.GOARCH + "\n", 0},
		"a program":                {shell.Command{Args: []string{"go", "env", "GOOS"}, Env: append(os.Environ(), "GOOS=plan9")}, "plan9\n", 0},
		"numbers are compared":     {shell.Command{Line: `[ " 7" -lt 10 ] && test -1 -ne 0 && [ -eq = -eq ] && echo yes`}, "yes\n", 0},
		"no text is zero":          {shell.Command{Line: `[ "$none" -eq 0 ] 2>/dev/null || echo no`}, "no\n", 0},
		"nor is a fraction":        {shell.Command{Line: "test 80 -le 99.5 2>/dev/null || echo no"}, "no\n", 0},
		"a program that fails":     {shell.Command{Line: "go no-such-command 2>/dev/null"}, "", 2},
		"a program that is absent": {shell.Command{Line: "no-such-program 2>/dev/null"}, "", 127},
	}
}

type outcome struct {
	shell.Command
	want   string
	status int
}

func expect(t *testing.T, cases map[string]outcome) {
	t.Helper()
	for name, c := range cases {
		var out strings.Builder
		c.Stdout, c.Stderr = &out, &out
		if status, err := c.Run(t.Context()); err != nil || status != c.status || out.String() != c.want {
			t.Errorf("%s: got %q, status %d, %v; want %q, status %d", name, &out, status, err, c.want, c.status)
		}
	}
}

// hideBash leaves only the go command in PATH.
func hideBash(t *testing.T) {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	testenv.Must(t, err)
	t.Setenv("PATH", filepath.Join(strings.TrimSpace(string(root)), "bin"))
	if shell.Warning() == "" {
		t.Skip("bash is found without PATH")
	}
}

// bashOnly is text that bash reads, and the parser does not.
const bashOnly = `((echo a) || (echo b))`

func TestTextMeansWhatItDoesInBash(t *testing.T) {
	testenv.Need(t, t.Name(), "bash")
	if warning := shell.Warning(); warning != "" {
		t.Errorf("a machine with bash is warned: %s", warning)
	}
	expect(t, map[string]outcome{
		"! binds to one test":    {shell.Command{Line: "if [[ ! -d . || ! -e absent ]]; then exit 5; fi"}, "", 5},
		"PIPESTATUS":             {shell.Command{Line: "set +e; (exit 6) | true; exit ${PIPESTATUS[0]}"}, "", 6},
		"exit ends only a stage": {shell.Command{Line: "true | exit 0; exit 7"}, "", 7},
		"a trap sets the status": {shell.Command{Line: "trap 'exit 8' EXIT"}, "", 8},
		"text is no option":      {shell.Command{Line: "--version 2>/dev/null"}, "", 127},
		"output through a tee":   {shell.Command{Line: "exec > >(cat); echo a"}, "a\n", 0},
		"what only bash reads":   {shell.Command{Line: bashOnly + `; echo "$1"`, Args: []string{"c"}}, "a\nc\n", 0},
	})
	if err := shell.CheckArguments(bashOnly); err == nil || !strings.Contains(err.Error(), "no place for arguments") {
		t.Errorf("got %v", err)
	}
}

func TestCappedStopsACommandAtItsLimit(t *testing.T) {
	out := &shell.Capped{MiB: 1}
	_, err := shell.Command{Line: "printf '%1048576s' .", Stdout: out}.Run(t.Context())
	if err != nil || len(out.Bytes()) != 1<<20 || !strings.HasSuffix(out.String(), " .") {
		t.Errorf("got %d bytes, %v", len(out.Bytes()), err)
	}
	if _, err := (shell.Command{Line: "echo", Stdout: out}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("one byte more: got %v", err)
	}
}

func TestCommandsThatCannotRun(t *testing.T) {
	for want, c := range map[string]shell.Command{
		"not a shell command":        {Line: "echo 'a"},
		"unclosed here-document":     {Line: "cat <<END"},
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

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if _, err := (shell.Command{Line: "echo lost", Stdout: writer}).Run(t.Context()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
