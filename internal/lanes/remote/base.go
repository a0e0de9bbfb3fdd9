package remote

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// markSuffix names the file beside a directory that says that we made it. Inside
// it, the mark would be part of the user's tree.
const markSuffix = ".made-by-qualitygate"

// claimDir makes a directory in which we may delete, or finds one that we made.
func claimDir(dir string) error {
	info, err := os.Lstat(dir)
	if err == nil {
		if _, err := os.Lstat(dir + markSuffix); err != nil || !info.IsDir() {
			return fmt.Errorf("refusing to delete in %s, which qualitygate did not create: move it away", dir)
		}
		return nil
	}

	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(dir+markSuffix, nil, 0o600); err != nil {
		return err
	}
	return os.Mkdir(dir, 0o777)
}

// redirectWrites moves all that this process and the go command write under base.
// The user's Go settings are still read.
func redirectWrites(base string) error {
	config, _ := os.UserConfigDir() // without one, there are no settings to lose
	env := map[string]string{
		"GOENV": cmp.Or(os.Getenv("GOENV"), filepath.Join(cmp.Or(config, base), "go", "env")),
		// A repository above the base, as for dotfiles, is not the project's.
		"GIT_CEILING_DIRECTORIES": base,
	}

	telemetry := filepath.Join(base, "config", "go", "telemetry")
	dirs := []string{telemetry}
	for name, dir := range map[string]string{
		"TMPDIR": "tmp", "XDG_CONFIG_HOME": "config", cachedir.Variable: "cache",
		"GOPATH": "go", "GOMODCACHE": "go/pkg/mod", "GOCACHE": "go-build",
	} {
		env[name] = filepath.Join(base, dir)
		dirs = append(dirs, env[name])
	}
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	for name, value := range env {
		_ = os.Setenv(name, value) // it refuses only a NUL byte, which no path has
	}

	// With telemetry, the go command starts a process that outlives it.
	return os.WriteFile(filepath.Join(telemetry, "mode"), []byte("off"), 0o600)
}
