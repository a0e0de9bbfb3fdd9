package source

import (
	"os"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// ConfigName is the usual name of the config file; it may also end in ".yml".
const ConfigName = ".qualitygate.yaml"

// configFor finds the config for the module in dir, whose project is at root,
// and the directory that the config's globs are relative to.
func (s *Set) configFor(dir, root string) (file, base string, err error) {
	if s.config != "" {
		return s.config, s.Root, nil
	}
	top := Repository(dir)
	var found []string
	base = upward(dir, func(d string) bool {
		for _, name := range []string{ConfigName, ".qualitygate.yml"} {
			// Lstat, so that a dangling link is an error and not the defaults.
			if _, err := os.Lstat(filepath.Join(d, name)); err == nil {
				found = append(found, filepath.Join(d, name))
			}
		}
		return found != nil || d == top
	})
	switch len(found) {
	case 0:
		return "", root, nil
	case 1:
		return found[0], base, nil
	}
	return "", "", finding.Problemf(found[1], 0, "%s is here too: keep one of the two", ConfigName)
}

// Base is the directory that the globs of s.Config are relative to.
func (s *Set) Base() string {
	if s.Config == "" || s.config != "" {
		return s.Root
	}
	return filepath.Dir(s.Config)
}
