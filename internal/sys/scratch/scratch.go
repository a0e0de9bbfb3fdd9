// Package scratch makes temporary directories, and sees to it that what is
// temporary goes when this process does, even by SIGKILL.
package scratch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Dir is a temporary directory.
type Dir struct {
	// Path is absolute, and has no symbolic links.
	Path string

	kept    bool
	dismiss func()
}

// New makes an empty directory in the place for temporary files. The caller must Close it.
func New() (*Dir, error) {
	path, err := makeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot make a directory in %s: %w", os.TempDir(), err)
	}
	return &Dir{Path: path, dismiss: watch(removeScript, path)}, nil
}

func makeDir() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	parent, err = filepath.EvalSymlinks(parent)
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "qg-") // short, since the path of a socket has a limit
}

// Keep leaves the directory to the user: neither Close nor our death removes it.
func (d *Dir) Keep() {
	d.kept = true
	d.dismiss()
}

// Close removes the directory.
func (d *Dir) Close() error {
	defer d.dismiss()
	if d.kept {
		return nil
	}

	return RemoveAll(d.Path)
}

// RemoveAll removes any directory, also what was made read-only in it.
func RemoveAll(dir string) error {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // what fails here fails again below
		}
		return nil
	})
	return os.RemoveAll(dir)
}
