// Package cachedir locates the one directory in which qualitygate keeps what
// it can compute again.
package cachedir

import (
	"fmt"
	"os"
	"path/filepath"
)

// Variable names the environment variable that moves the cache.
const Variable = "QUALITYGATE_CACHE"

// Root gives the absolute path of the cache, without making it.
func Root() (string, error) {
	if dir := os.Getenv(Variable); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no place for the cache (%w): set %s", err, Variable)
	}
	return filepath.Join(dir, "qualitygate"), nil
}

// Make returns the named part of the cache, which it creates if need be.
func Make(part string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, part)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", fmt.Errorf("no place for the cache (%w): set %s", err, Variable)
	}
	return dir, nil
}
