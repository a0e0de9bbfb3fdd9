// Package sandbox gives commands a temporary home, so that they neither depend
// on the user's files nor change them. It guards against accidents, and is no
// security boundary: other variables, the file system and the network are shared.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// moved are the variables that lead into the sandbox, with their directories.
var moved = [][2]string{
	{"HOME", "home"}, {"USERPROFILE", "home"},
	{"XDG_CONFIG_HOME", "home/.config"}, {"APPDATA", "home/.config"},
	{"XDG_CACHE_HOME", "home/.cache"}, {"LOCALAPPDATA", "home/.cache"},
	{"XDG_DATA_HOME", "home/.local/share"}, {"XDG_STATE_HOME", "home/.local/state"}, {"XDG_RUNTIME_DIR", "run"},
	{"TMPDIR", "tmp"}, {"TMP", "tmp"}, {"TEMP", "tmp"},
}

// Options say what a sandbox shares with the outside.
type Options struct {
	// Keep names what is carried in. A variable's name, such as XDG_CONFIG_HOME,
	// keeps its value. A path in the home directory, such as ~/.netrc, is linked
	// into the new home if it exists.
	Keep []string
	// Set has more variables, as NAME=value. Keep overrides them.
	Set []string
}

// A Sandbox is a temporary directory, and the environment that points to it.
type Sandbox struct {
	// Dir holds all of the sandbox. Its path has no symbolic links.
	Dir string
	// Home is the new home directory, inside Dir.
	Home string
	// Env is our environment with the sandbox's changes.
	Env []string
	// Caches are the places that stay where they are.
	Caches []string

	temp *scratch.Dir
}

var variable = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// CheckKeep says why an entry cannot be in Options.Keep.
func CheckKeep(entry string) error {
	if rel, ok := strings.CutPrefix(entry, "~/"); variable.MatchString(entry) || ok && filepath.IsLocal(rel) && filepath.Clean(rel) != "." {
		return nil
	}
	return fmt.Errorf("cannot keep %q: name a variable, or a path that begins with ~/", entry)
}

// New makes a sandbox, which the caller must Remove. Go's caches and settings,
// and our own cache, stay where they are.
func New(ctx context.Context, opts Options) (*Sandbox, error) {
	caches, err := caches(ctx)
	if err != nil {
		return nil, err
	}

	temp, err := scratch.New()
	if err != nil {
		return nil, fmt.Errorf("cannot make a sandbox: %w", err)
	}

	env := append(git.Unbind(os.Environ(), opts.Keep), caches...)
	s := &Sandbox{Dir: temp.Path, Home: filepath.Join(temp.Path, "home"), Env: env, temp: temp}
	for _, pin := range caches {
		_, place, _ := strings.Cut(pin, "=")
		s.Caches = append(s.Caches, place)
	}
	if err := s.populate(opts); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot make a sandbox: %w", err), s.Remove())
	}
	return s, nil
}

// caches pins the locations that would move with the home directory.
func caches(ctx context.Context) ([]string, error) {
	var pinned []string
	if root, err := cachedir.Root(); err == nil {
		pinned = append(pinned, cachedir.Variable+"="+root)
	}

	values, err := gocmd.Local().Settings(ctx, "GOPATH", "GOMODCACHE", "GOCACHE", "GOENV")
	if err != nil && !errors.Is(err, gocmd.ErrMissing) {
		return nil, err
	}
	for name, value := range values {
		if filepath.IsAbs(value) { // without a home there is none, and the sandbox's will do
			pinned = append(pinned, name+"="+value)
		}
	}
	return pinned, nil
}

func (s *Sandbox) populate(opts Options) error {
	var changes []string
	for _, m := range moved {
		changes = append(changes, m[0]+"="+filepath.Join(s.Dir, m[1]))
	}
	changes = append(changes, opts.Set...)

	// A directory comes before what it holds, which is then already there.
	for _, entry := range slices.Sorted(slices.Values(opts.Keep)) {
		changes = slices.DeleteFunc(changes, func(change string) bool { return strings.HasPrefix(change, entry+"=") })
		if err := s.link(entry); err != nil {
			return err
		}
	}
	s.Env = append(s.Env, changes...)

	for _, m := range moved {
		if err := os.MkdirAll(filepath.Join(s.Dir, m[1]), 0o700); err != nil {
			return err
		}
	}
	return s.silenceTelemetry()
}

// link makes a kept path appear in the new home.
func (s *Sandbox) link(entry string) error {
	if err := CheckKeep(entry); err != nil {
		return err
	}
	rel, isPath := strings.CutPrefix(entry, "~/")
	if !isPath {
		return nil
	}

	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	outside, inside := filepath.Join(home, rel), filepath.Join(s.Home, rel)
	if !exists(outside) || exists(inside) {
		return nil
	}

	if err := os.MkdirAll(filepath.Dir(inside), 0o700); err != nil {
		return err
	}
	return os.Symlink(outside, inside)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// silenceTelemetry keeps the go command, which finds a home that it has not seen
// before, from starting a detached process that writes there after Remove.
func (s *Sandbox) silenceTelemetry() error {
	dir, config := s.Home, ".config"
	if runtime.GOOS == "darwin" {
		config = "Library/Application Support"
	}
	for name := range strings.SplitSeq(config+"/go/telemetry", "/") {
		dir = filepath.Join(dir, name)
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return nil // it is kept, and so the user's own
		}
	}

	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "mode"), []byte("off"), 0o600)
}

// Retain leaves the sandbox for the user to look at: Remove then does nothing.
func (s *Sandbox) Retain() { s.temp.Keep() }

// Remove deletes the sandbox. What was linked into it is only unlinked.
func (s *Sandbox) Remove() error { return s.temp.Close() }
