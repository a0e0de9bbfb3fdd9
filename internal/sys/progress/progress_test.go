//go:build unix

package progress_test

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/creack/pty"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

const erase = "\r\x1b[K"

// terminal gives a program's end of a terminal, and a function that reads the
// screen's end up to a pattern.
func terminal(t *testing.T, width uint16) (*os.File, func(pattern string) string) {
	t.Helper()
	t.Setenv("TERM", "xterm")
	screen, tty, err := pty.Open()
	testenv.Must(t, err)
	t.Cleanup(func() { tty.Close(); screen.Close() })
	testenv.Must(t, pty.Setsize(screen, &pty.Winsize{Cols: width}))
	return tty, func(pattern string) string {
		var seen []byte
		for end, b := regexp.MustCompile(pattern), []byte{0}; !end.Match(seen); seen = append(seen, b[0]) {
			_, err := screen.Read(b)
			testenv.Must(t, err)
		}
		return string(seen)
	}
}

func TestTheStatusGivesWayToOutputAndIsGoneAtTheEnd(t *testing.T) {
	tty, until := terminal(t, 0)
	line := progress.Start(tty)
	line.Set("testing %d of %d", 1, 2)
	until(`\d\.\ds  testing 1 of 2$`)
	fmt.Fprintln(line.Above(tty), "ok")
	if got := until("ok\r\n$"); !regexp.MustCompile(regexp.QuoteMeta(erase) + "ok\r\n$").MatchString(got) {
		t.Errorf("the output ran into the status: %q", got)
	}
	until("testing 1 of 2$")
	line.Stop()
	fmt.Fprint(line.Above(tty), "PASS")
	if got := until("PASS$"); !regexp.MustCompile(`(^|2)` + regexp.QuoteMeta(erase) + "PASS$").MatchString(got) {
		t.Errorf("the status was not erased once: %q", got)
	}
}

func TestTheStatusNeverWraps(t *testing.T) {
	tty, until := terminal(t, 20)
	line := progress.Start(tty)
	defer line.Stop()
	line.Set("ééééééééééééééééééééééééé")
	until("s  é")
	until(regexp.QuoteMeta(erase))
	if got := []rune(until(regexp.QuoteMeta(erase))); len(got) != 19+len(erase) {
		t.Errorf("on 20 columns: %q", string(got))
	}
}

func TestOnlyACapableTerminalGetsAStatus(t *testing.T) {
	tty, _ := terminal(t, 80)
	if progress.Start(new(bytes.Buffer)) != nil {
		t.Error("a buffer got one")
	}
	t.Setenv("TERM", "dumb")
	if progress.Start(tty) != nil {
		t.Error("a dumb terminal got one")
	}
}
