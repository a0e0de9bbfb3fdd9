package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
)

// seed copies the files of the lane's context. It goes through the sandbox as a
// root, so that it cannot write through a kept path into the real home.
func (r *laneRun) seed(ctx context.Context, box *sandbox.Sandbox) error {
	root, err := os.OpenRoot(box.Dir)
	if err != nil {
		return err
	}
	defer root.Close()

	copies := r.lane.Contexts[r.lane.Seed]
	for _, place := range slices.Sorted(maps.Keys(copies)) {
		to := filepath.Join("dirs", place[1:])
		if place[0] == '~' {
			to = filepath.Join(filepath.Base(box.Home), place[1:])
		}
		if err := r.copyOriginal(ctx, root, to, copies[place]); err != nil {
			return fmt.Errorf("context %s: cannot copy %s to %s: %w", r.lane.Seed, copies[place], place, err)
		}
	}
	return nil
}

// copyOriginal copies a path in the project, or in the real home.
func (r *laneRun) copyOriginal(ctx context.Context, box *os.Root, to, path string) error {
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome {
		return copyInto(ctx, box, to, r.plan.Path(path))
	}

	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	return copyInto(ctx, box, to, filepath.Join(home, rest))
}

// copyInto copies what links lead to, since a step could write through a link.
func copyInto(ctx context.Context, box *os.Root, to, from string) error {
	info, err := os.Stat(from)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return copyFile(ctx, box, to, from, info.Mode().Perm()|0o600)
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a directory", from)
	}
	if top, _ := box.Stat("."); os.SameFile(info, top) { // which is false for nil
		return errors.New("it holds the sandbox itself")
	}

	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := box.MkdirAll(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := copyInto(ctx, box, filepath.Join(to, entry.Name()), filepath.Join(from, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(ctx context.Context, box *os.Root, to, from string, mode os.FileMode) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()

	if err := box.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	out, err := box.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, capture.UntilDone(ctx, in))
	return errors.Join(err, out.Close())
}
