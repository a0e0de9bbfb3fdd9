// Package worktree tells whether a project's files have changed.
package worktree

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// maxRead is the size above which a file is known by its size and time, and not
// by its content. A data set would otherwise be read at every run.
const maxRead = 32 << 20

// A Snapshot has a signature for each file, by its path from the project's root.
type Snapshot map[string]string

// Take looks at the files of the repository that holds root, less those that git
// ignores and those at or below the paths in skip. Where git knows no file of
// the project, it looks at all that are below root.
func Take(ctx context.Context, root string, skip ...string) (Snapshot, error) {
	root = source.Resolved(root)
	var dirs []string
	for _, path := range skip {
		dirs = append(dirs, source.Resolved(path))
	}
	skipped := func(path string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return source.Within(dir, path) })
	}

	paths := listed(ctx, source.Top(root))
	if !slices.ContainsFunc(paths, func(path string) bool { return source.Within(root, path) }) {
		paths = walk(ctx, root, skipped)
	}
	paths = slices.DeleteFunc(paths, skipped)

	signatures := parallel.Map(paths, func(path string) string {
		if ctx.Err() != nil {
			return ""
		}
		return signature(path)
	})

	s := Snapshot{}
	for i, path := range paths {
		if signatures[i] != "" {
			s[source.Rel(root, path)] = signatures[i]
		}
	}
	return s, context.Cause(ctx)
}

// listed gives the files that git tracks or would track, or none if git cannot say.
func listed(ctx context.Context, dir string) (paths []string) {
	if !source.Exists(filepath.Join(dir, ".git")) {
		return nil
	}
	names, err := (&git.Repo{Dir: dir}).List(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil
	}

	for _, name := range names {
		// git lists a submodule, or another repository, as one entry.
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			paths = append(paths, listed(ctx, path)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

func walk(ctx context.Context, root string, skipped func(string) bool) (paths []string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir(): // what cannot be read is known by its error
			paths = append(paths, path)
		case entry.Name() == ".git" || skipped(path):
			return fs.SkipDir
		}
		return ctx.Err() // which Take returns
	})
	return paths
}

// signature changes with what a step would find at a path. It is "" for no file.
func signature(path string) string {
	link, _ := os.Readlink(path) // most are no links
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return link
	case !info.Mode().IsRegular():
		return fmt.Sprint(link, " ", info.Mode())
	case info.Size() > maxRead:
		return fmt.Sprint(link, " ", info.Mode(), info.Size(), info.ModTime().UnixNano())
	}

	hash, err := Hash(path)
	return fmt.Sprint(link, " ", info.Mode(), hash, err)
}

// Hash gives a hash of a file's content.
func Hash(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()

	hash := xxh3.New()
	_, err = io.Copy(hash, f)
	return fmt.Sprintf("%016x", hash.Sum64()), err
}

// Digest is equal for equal snapshots.
func (s Snapshot) Digest() string {
	hash := xxh3.New()
	for _, path := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintf(hash, "%s\x00%s\x00", path, s[path])
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
