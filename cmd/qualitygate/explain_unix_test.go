//go:build unix

package main

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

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
		{"vet", 60, []string{"\n  copylocks         check for locks erroneously passed by\n                    value\n"}},
	} {
		cmd := exec.CommandContext(t.Context(), "qualitygate", "explain", c.rule)
		cmd.Env = append(cmd.Environ(), "TERM=xterm", "NO_COLOR=")
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: c.width})
		if err != nil {
			t.Fatal(err)
		}
		data, _ := io.ReadAll(terminal) // Linux ends a terminal's output with an error
		if err := cmd.Wait(); err != nil {
			t.Fatal(err)
		}
		terminal.Close()
		out := strings.ReplaceAll(string(data), "\r\n", "\n")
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
