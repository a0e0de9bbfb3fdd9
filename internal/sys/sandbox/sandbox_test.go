package sandbox_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

func output(t *testing.T, env []string, line string) string {
	t.Helper()
	var out strings.Builder
	if status, err := (shell.Command{Line: line, Env: env, Stdout: &out, Stderr: &out}).Run(t.Context()); status != 0 || err != nil {
		t.Fatalf("%s: status %d, %v\n%s", line, status, err, &out)
	}
	return strings.TrimSpace(out.String())
}

func open(t *testing.T, opts sandbox.Options) *sandbox.Sandbox {
	t.Helper()
	s, err := sandbox.New(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Remove() })
	return s
}

func TestHomeMovesAndCachesStay(t *testing.T) {
	s := open(t, sandbox.Options{})
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "TMPDIR"} {
		if dir := output(t, s.Env, `test -d "$`+name+`" && echo "$`+name+`"`); !strings.HasPrefix(dir, s.Dir) {
			t.Errorf("%s is %s, outside of %s", name, dir, s.Dir)
		}
	}
	const caches = "go env GOPATH GOMODCACHE GOCACHE GOENV"
	if inside, outside := output(t, s.Env, caches), output(t, nil, caches); inside != outside {
		t.Errorf("inside:\n%s\noutside:\n%s", inside, outside)
	}
	if mode := output(t, s.Env, "go env GOTELEMETRY"); mode != "off" {
		t.Errorf("telemetry is %s", mode)
	}
}

func TestAHookDoesNotLeadIntoTheUsersRepository(t *testing.T) {
	t.Setenv("GIT_DIR", "theirs")
	t.Setenv("GIT_INDEX_FILE", "staged")
	if got := output(t, open(t, sandbox.Options{Keep: []string{"GIT_INDEX_FILE"}}).Env, `echo "$GIT_DIR,$GIT_INDEX_FILE"`); got != ",staged" {
		t.Errorf("got %q", got)
	}
}

func TestKeptThingsAreCarriedInAndSurvive(t *testing.T) {
	home := t.TempDir()
	kept := filepath.Join(home, ".config", "tool", "rc")
	if err := os.MkdirAll(filepath.Dir(kept), 0o777); err != nil || os.WriteFile(kept, []byte("mine\n"), 0o666) != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("TZ", "Asia/Tokyo")
	t.Setenv("PATH", "") // there need be no go command
	s := open(t, sandbox.Options{Keep: []string{"~/.config/tool/rc", "~/.config", "~/absent", "TZ"}, Set: []string{"TZ=UTC", "A=b"}})
	if got := output(t, s.Env, `read x <"$HOME/.config/tool/rc"; echo $x $TZ $A`); got != "mine Asia/Tokyo b" {
		t.Errorf("got %q", got)
	}
	locked := filepath.Join(s.Home, "locked")
	if err := os.MkdirAll(filepath.Join(locked, "sub"), 0o777); err != nil || os.Chmod(locked, 0o500) != nil {
		t.Fatal(err)
	}
	if err := s.Remove(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(s.Dir); err == nil {
		t.Error("the sandbox is still there")
	}
	if entries, err := os.ReadDir(filepath.Join(home, ".config")); err != nil || len(entries) != 1 {
		t.Errorf("the kept directory has %v, %v", entries, err)
	}
}

func TestWhatCannotBeKept(t *testing.T) {
	for _, entry := range []string{"", "/etc/hosts", "~/../other", "~/.", "a b"} {
		if _, err := sandbox.New(t.Context(), sandbox.Options{Keep: []string{entry}}); err == nil || !strings.Contains(err.Error(), "cannot keep") {
			t.Errorf("%q: got %v", entry, err)
		}
	}
}

func TestWithoutAHomeTheCachesAreInside(t *testing.T) {
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA", "GOCACHE", "GOENV", "QUALITYGATE_CACHE"} {
		t.Setenv(name, "")
	}
	s := open(t, sandbox.Options{})
	if dir := output(t, s.Env, "go env GOCACHE"); !strings.HasPrefix(dir, s.Home) {
		t.Errorf("the build cache is %s", dir)
	}
	if _, err := sandbox.New(t.Context(), sandbox.Options{Keep: []string{"~/.netrc"}}); err == nil || !strings.Contains(err.Error(), "is not defined") {
		t.Errorf("got %v", err)
	}
}

func TestSandboxThatCannotBeMadeLeavesNothing(t *testing.T) {
	temp, home := t.TempDir(), t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(home, ".cache"), nil, 0o666))
	for want, env := range map[string]map[string]string{
		"absent":        {"TMPDIR": filepath.Join(temp, "absent"), "TMP": filepath.Join(temp, "absent"), "PATH": ""},
		"go env failed": {"GOEXPERIMENT": "nosuch"},
		".cache":        {"HOME": home, "USERPROFILE": home, "PATH": ""},
	} {
		t.Run(want, func(t *testing.T) {
			t.Setenv("TMPDIR", temp)
			for name, value := range env {
				t.Setenv(name, value)
			}
			_, err := sandbox.New(t.Context(), sandbox.Options{Keep: []string{"~/.cache"}})
			if left, _ := os.ReadDir(temp); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
				t.Errorf("got %v, and %v is left", err, left)
			}
		})
	}
}
