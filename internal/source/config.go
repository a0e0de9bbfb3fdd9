package source

import (
	"cmp"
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
	found := nearestConfigs(dir)
	// A link to a module hides the directories that are really above it.
	if hidden := nearestConfigs(Resolved(dir)); hidden != nil && (found == nil || Resolved(found[0]) != Resolved(hidden[0])) {
		return "", "", finding.Problemf(hidden[0], 0, "a link hides this config from %s: run qualitygate in %s", dir, Resolved(dir))
	}
	switch len(found) {
	case 0:
		return "", root, nil
	case 1:
		return found[0], filepath.Dir(found[0]), nil
	}
	return "", "", finding.Problemf(found[1], 0, "%s is here too: keep one of the two", ConfigName)
}

// nearestConfigs gives those of the first directory that has any, from dir up to
// the root of its repository.
func nearestConfigs(dir string) (found []string) {
	top := Repository(dir)
	upward(dir, func(d string) bool {
		for _, name := range []string{ConfigName, ".qualitygate.yml"} {
			// Lstat, so that a dangling link is an error and not the defaults.
			if _, err := os.Lstat(filepath.Join(d, name)); err == nil {
				found = append(found, filepath.Join(d, name))
			}
		}
		return found != nil || d == top
	})
	return found
}

// Exists reports whether anything is at path, be it a dangling link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Resolved follows the links in a path, if they lead anywhere.
func Resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	return cmp.Or(target, path)
}

// Base is the directory that the globs of s.Config are relative to.
func (s *Set) Base() string {
	if s.Config == "" || s.config != "" {
		return s.Root
	}
	return filepath.Dir(s.Config)
}
