package remote

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// markSuffix names the file beside a directory that says that we made it. Inside
// it, the mark would be part of the user's tree.
const markSuffix = ".made-by-qualitygate"

// own makes a directory in which we may delete, or finds one that we made.
func own(dir string) error {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.Join(os.MkdirAll(filepath.Dir(dir), 0o700), os.WriteFile(dir+markSuffix, nil, 0o600), os.Mkdir(dir, 0o777))
	}
	if _, unmarked := os.Lstat(dir + markSuffix); err != nil || unmarked != nil || !info.IsDir() {
		return fmt.Errorf("refusing to delete in %s, which qualitygate did not create: move it away", dir)
	}
	return nil
}

// confine moves all that this process and the go command write under base. The
// user's Go settings are still read.
func confine(base string) error {
	config, _ := os.UserConfigDir() // without one, there are no settings to lose
	errs := []error{os.Setenv("GOENV", cmp.Or(os.Getenv("GOENV"), filepath.Join(cmp.Or(config, base), "go", "env")))}
	for name, dir := range map[string]string{
		"TMPDIR": "tmp", "XDG_CONFIG_HOME": "config", cachedir.Variable: "cache",
		"GOPATH": "go", "GOMODCACHE": "go/pkg/mod", "GOCACHE": "go-build",
	} {
		dir = filepath.Join(base, dir)
		errs = append(errs, os.MkdirAll(dir, 0o700), os.Setenv(name, dir))
	}
	// A repository above the base, as for dotfiles, is not the project's.
	errs = append(errs, os.Setenv("GIT_CEILING_DIRECTORIES", base))
	// With telemetry, the go command starts a process that outlives it.
	telemetry := filepath.Join(base, "config", "go", "telemetry")
	return errors.Join(append(errs, os.MkdirAll(telemetry, 0o700), os.WriteFile(filepath.Join(telemetry, "mode"), []byte("off"), 0o600))...)
}
