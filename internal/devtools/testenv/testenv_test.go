package testenv_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// A verdict is a test that only records how it was ended.
type verdict string

func (v *verdict) Skip(args ...any)  { *v += verdict("skip: " + fmt.Sprint(args...)) }
func (v *verdict) Fatal(args ...any) { *v += "fatal; " }

func TestAMissingProgramIsNamedAndNeverPassesUnseen(t *testing.T) {
	const skipped = "skipped TestShop: no-such-program is not installed"
	dir := t.TempDir()
	log := filepath.Join(dir, "skips")
	for path, want := range map[string]verdict{"": "skip: " + skipped, log: "skip: " + skipped, dir: "fatal; skip: " + skipped} {
		t.Setenv("QUALITYGATE_SKIPS", path)
		var got verdict
		if testenv.Need(&got, "TestShop", "no-such-program"); got != want {
			t.Errorf("with the list at %q: got %q, want %q", path, got, want)
		}
	}
	if got, _ := os.ReadFile(log); string(got) != skipped+"\n" {
		t.Errorf("the list has %q", got)
	}
	var got verdict
	if testenv.Must(&got, errors.New("no")); got != "fatal; " {
		t.Errorf("an error gave %q", got)
	}
}

func TestCasesAreComparedAndRewrittenOnRequest(t *testing.T) {
	var got verdict
	if testenv.Equal(&got, "a\n", "b\n"); got != "fatal; " {
		t.Errorf("a difference gave %q", got)
	}

	t.Setenv("UPDATE_SCRIPTS", "1")
	path := filepath.Join(t.TempDir(), "cases.txtar")
	testenv.Write(t, path, "-- a --\n-- it works/want --\nold\n")
	testenv.Cases(t, path, func(_ *testing.T, dir string) string { return filepath.Join(dir, "a") + "\n" })
	if text, _ := os.ReadFile(path); string(text) != "-- a --\n-- it works/want --\na\n" {
		t.Errorf("the archive is %q", text)
	}
}
