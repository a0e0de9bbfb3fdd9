package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// seed copies the files of the lane's context. It goes through the sandbox as a
// root, so that it cannot write through a kept path into the real home.
func (r *laneRun) seed(box *os.Root, home string) error {
	copies := r.lane.Contexts[r.lane.Seed]
	for _, place := range slices.Sorted(maps.Keys(copies)) {
		to := filepath.Join("dirs", place[1:])
		if place[0] == '~' {
			to = filepath.Join(home, place[1:])
		}
		from, err := r.original(copies[place])
		if err == nil {
			err = copyInto(box, to, from)
		}
		if err != nil {
			return fmt.Errorf("context %s: cannot copy %s to %s: %w", r.lane.Seed, copies[place], place, err)
		}
	}
	return nil
}

// original resolves a path in the project, or in the real home.
func (r *laneRun) original(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return r.plan.Path(path), nil
}

// copyInto copies what links lead to, since a step could write through a link.
func copyInto(box *os.Root, to, from string) error {
	in, unread := os.OpenFile(from, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a named pipe would wait for a writer
	info, err := in.Stat()
	if err := cmp.Or(unread, err); err != nil {
		return err
	}
	defer in.Close()
	switch {
	case info.Mode().IsRegular():
		return copyFile(box, to, in, info.Mode().Perm()|0o600)
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a directory", from)
	}
	if top, _ := box.Stat("."); os.SameFile(info, top) {
		return errors.New("it holds the sandbox itself")
	}
	entries, err := os.ReadDir(from)
	err = errors.Join(err, box.MkdirAll(to, 0o700))
	for i := 0; err == nil && i < len(entries); i++ {
		err = copyInto(box, filepath.Join(to, entries[i].Name()), filepath.Join(from, entries[i].Name()))
	}
	return err
}

func copyFile(box *os.Root, to string, in io.Reader, mode os.FileMode) error {
	if err := box.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	out, err := box.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
