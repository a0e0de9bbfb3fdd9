// Package tree lists the files that a release would publish: those that git
// tracks, with the content that they have on disk.
package tree

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/git"
)

// A Kind is git's mode for an entry.
type Kind string

// The kinds that are not plain files.
const (
	Symlink   Kind = "120000"
	Submodule Kind = "160000"
)

// A File is one entry of the tree.
type File struct {
	// Path leads from the top of the repository, with forward slashes.
	Path string
	// Abs is where it is on disk.
	Abs  string
	Kind Kind
	// Unwatched says that it is marked assume-unchanged or skip-worktree.
	Unwatched bool

	blob string
}

// A Tree is the files of a project, and of the repository around it.
type Tree struct {
	// Root is the project's directory, and Prefix the way to it from the top: "" or "a/b/".
	Root, Prefix string
	// Repo is seen from Root. It is nil outside of git.
	Repo *git.Repo
	// Files are those below Root, and All those of the repository, sorted by path.
	Files, All []File
	// Untracked says that git tracks nothing here, so the files on disk stand in.
	Untracked bool

	top string
}

// Open lists the project at root. Where git tracks none of it, the tree has the
// files that `git add` would take or, failing that, all files on disk.
func Open(ctx context.Context, root string) (*Tree, error) {
	resolved, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}

	t := &Tree{Root: root, top: root}
	if top := source.Repository(resolved); top != "" && source.Exists(filepath.Join(top, ".git")) {
		t.top = top
		if err := t.listFromGit(ctx); err != nil {
			return nil, err
		}
	}
	if len(t.Files) > 0 {
		return t, nil
	}

	t.Untracked = true
	err = filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
		return t.visit(source.Rel(resolved, path), entry, err)
	})
	return t, err
}

func (t *Tree) listFromGit(ctx context.Context) error {
	repo, err := git.Open(ctx, t.Root)
	if err != nil {
		return err
	}
	t.Repo, t.Prefix = repo, repo.Prefix

	top := *repo
	top.Dir = t.top
	entries, err := top.List(ctx, "ls-files", "-z", "-v", "--stage", "--deleted")
	if err != nil {
		return err
	}
	t.add(t.staged(entries))
	if len(t.Files) > 0 {
		return nil
	}

	t.Untracked = true
	others, err := repo.List(ctx, "ls-files", "-z", "--full-name", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for _, path := range others {
		f := File{Path: strings.TrimSuffix(path, "/")}
		if f.Path != path {
			f.Kind = Submodule // git lists no other directory
		}
		t.add([]File{f})
	}
	return nil
}

// staged reads entries of the form "TAG MODE BLOB STAGE\tPATH". A path comes
// again when it is deleted, and for each side of a conflict. Like an edit, a
// deletion counts before it is staged. The tag is S for skip-worktree, and in
// lower case for assume-unchanged.
func (t *Tree) staged(entries []string) []File {
	files := make([]File, 0, len(entries))
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about)
		if len(files) == 0 || files[len(files)-1].Path != path {
			files = append(files, File{Path: path, Kind: Kind(fields[1]), Unwatched: strings.ContainsAny(fields[0], "Shs"), blob: fields[2]})
		}
		if fields[0] == "R" && deleted(t.Abs(path)) {
			files = files[:len(files)-1]
		}
	}
	return files
}

// deleted is stricter than git, which also calls a file so if it may not look.
func deleted(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (t *Tree) visit(rel string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil:
		return err
	case entry.IsDir() && slices.Contains([]string{".git", ".hg", ".jj", "node_modules"}, entry.Name()):
		return fs.SkipDir
	case entry.Type().IsRegular():
		t.add([]File{{Path: t.Prefix + rel}})
	case entry.Type() == fs.ModeSymlink:
		t.add([]File{{Path: t.Prefix + rel, Kind: Symlink}})
	}
	return nil
}

func (t *Tree) add(files []File) {
	for _, f := range files {
		f.Abs = t.Abs(f.Path)
		t.All = append(t.All, f)
		if strings.HasPrefix(f.Path, t.Prefix) {
			t.Files = append(t.Files, f)
		}
	}
}

// Abs gives the place on disk of a path from the top of the repository.
func (t *Tree) Abs(path string) string {
	if rel, ok := strings.CutPrefix(path, t.Prefix); ok {
		return filepath.Join(t.Root, rel)
	}
	return filepath.Join(t.top, path)
}

// Content opens a file as git would store it: a symbolic link is the path that
// it holds, and is never followed. What a sparse checkout lacks comes from
// the index.
func (t *Tree) Content(ctx context.Context, f File) (io.ReadCloser, error) {
	info, err := os.Lstat(f.Abs)
	switch {
	case err == nil && info.Mode().IsRegular():
		return os.Open(f.Abs)
	case err == nil && info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(f.Abs)
		return io.NopCloser(strings.NewReader(target)), err
	case f.Unwatched:
		data, err := t.Repo.Output(ctx, "cat-file", "blob", f.blob)
		return io.NopCloser(bytes.NewReader(data)), err
	case err != nil:
		return nil, err
	}
	return nil, errors.New("it is not a regular file")
}

// Read calls use with the Content of a file. An error does not repeat the file's path.
func (t *Tree) Read(ctx context.Context, f File, use func(io.Reader) error) error {
	content, err := t.Content(ctx, f)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	if err != nil {
		return err
	}
	defer content.Close()
	return use(content)
}

// Under reports whether one of the directories on a slash-separated path has one of the names.
func Under(path string, names ...string) bool {
	for {
		dir, rest, ok := strings.Cut(path, "/")
		if !ok || slices.Contains(names, dir) {
			return ok
		}
		path = rest
	}
}
