//go:build unix

package main

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// onTerminal gives what `qualitygate explain` shows on a terminal of this width.
func onTerminal(t *testing.T, topic string, width uint16, noColour string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "qualitygate", "explain", topic)
	cmd.Env = append(cmd.Environ(), "TERM=xterm", "NO_COLOR="+noColour)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: width})
	testenv.Must(t, err)
	defer terminal.Close()
	data, _ := io.ReadAll(terminal) // Linux ends a terminal's output with an error
	testenv.Must(t, cmd.Wait())
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestExplainHonoursNoColor(t *testing.T) {
	if out := onTerminal(t, "dircap", 80, "1"); strings.Contains(out, "\x1b") || !strings.Contains(out, "\nWhy\n") {
		t.Errorf("the page is:\n%s", out)
	}
}

func TestExplainLaysAPageOutForATerminal(t *testing.T) {
	for _, c := range []struct {
		rule  string
		width uint16
		want  []string
	}{
		{"complexity", 120, []string{
			"\x1b[1mWhat it reports\x1b[0m\n",
			"\n    func Total(orders []Order) (sum int) {\n        for _, o := range orders { // +1\n",
			"\n  &&, ||                                   1                            1 for each run",
			"\n- It scores every function literal in a package-level variable, as if it were a declared function.\n  gocyclo",
		}},
		{"dircap", 60, []string{"\n  dircap.exclude            []\n      Globs for files that do not count\n"}},
		{"printf", 80, []string{"such as fmt.Printf and\nfmt.Sprintf,"}},
		{"loopclosure", 80, []string{"\n        for _, v := range list {\n"}},
		{"SA2003", 80, []string{"\n        mu.Lock()\n"}},
		{"vet", 60, []string{"\n  copylocks         check for locks erroneously passed by\n                    value\n"}},
	} {
		out := onTerminal(t, c.rule, c.width, "")
		for _, want := range c.want {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", c.rule, want, out)
			}
		}
		if strings.Contains(out, "```") || strings.Contains(out, "|---") || strings.Contains(out, `\_`) {
			t.Errorf("%s has Markdown left:\n%s", c.rule, out)
		}
	}
}
