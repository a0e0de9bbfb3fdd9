// Package since compares a work tree with the commit at which it left a ref.
//
// It copies that commit to a temporary directory, where a gate can be run on it,
// and pairs the declarations of the two trees by name and content. That follows
// code through renames and moves which git does not see: those of a function
// within or between files, and those to a file that is not yet added.
package since

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/atomicfile"
	"github.com/qualitygate/qualitygate/internal/git"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Change is all that differs from the merge base, committed or not.
type Change struct {
	// Ref is as the user gave it.
	Ref string

	set    *source.Set
	repo   *git.Repo
	commit string
	// tree is the copy of the merge base, and root the set's root in it.
	tree, root string
	pairing
}

// Open finds the merge base of ref and HEAD, and compares the set with it. The
// caller must close the change.
func Open(ctx context.Context, set *source.Set, ref string) (*Change, error) {
	c := &Change{Ref: ref, set: set}
	var err error
	if c.repo, err = git.Open(ctx, set.Root); err != nil {
		return nil, err
	}
	if c.commit, err = c.repo.MergeBase(ctx, ref); err != nil {
		return nil, err
	}
	if c.tree, err = os.MkdirTemp("", "qualitygate-since-"); err != nil {
		return nil, err
	}
	c.root = filepath.Join(c.tree, c.repo.Prefix)
	if err := errors.Join(c.export(ctx), c.copyIgnored(ctx)); err != nil {
		c.Close()
		return nil, err
	}
	c.pairing = pair(c.differing())
	return c, nil
}

// Close removes the copy of the merge base.
func (c *Change) Close() { _ = os.RemoveAll(c.tree) }

// Before gives the place in the copy of the merge base for a path in the work tree.
func (c *Change) Before(path string) string {
	return filepath.Join(c.root, source.Rel(c.set.Root, path))
}

// After is the inverse of Before.
func (c *Change) After(path string) string {
	return filepath.Join(c.set.Root, source.Rel(c.root, path))
}

// Lend puts a file of the work tree into the copy of the merge base.
func (c *Change) Lend(path string) error {
	if !source.Within(c.tree, c.Before(path)) {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_ = os.Remove(c.Before(path)) // a link would be followed
	return atomicfile.Write(c.Before(path), data)
}

func (c *Change) export(ctx context.Context) error {
	// The marker ends the search for a config, as the repository's root does.
	if err := errors.Join(os.Mkdir(filepath.Join(c.tree, ".git"), 0o777), os.MkdirAll(c.Before(c.set.Dir), 0o777)); err != nil {
		return err
	}
	dir, err := os.OpenRoot(c.tree)
	if err != nil {
		return err
	}
	defer dir.Close()
	// Of an embedded asset, the go command only needs to see that it is there.
	const asset = 1 << 20
	return c.repo.Export(ctx, c.commit, dir, func(name string, size int64) bool {
		return size < asset || slices.Contains([]string{".go", ".h", ".c", ".s", ".sum", ".qualitygate-baseline"}, path.Ext(name))
	})
}

// copyIgnored lends what git is told to ignore and a build may need: generated
// Go files, and go.work.
func (c *Change) copyIgnored(ctx context.Context) error {
	ignored, err := c.repo.List(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	isIgnored := map[string]bool{}
	for _, name := range ignored {
		isIgnored[strings.TrimSuffix(name, "/")] = true
	}
	errs := []error{err}
	for _, project := range c.set.Projects {
		paths := []string{project.Work}
		for _, f := range source.Files(project.Packages()) {
			paths = append(paths, f.Path)
		}
		for _, file := range paths {
			rel := source.Rel(c.set.Root, file)
			for !isIgnored[rel] && path.Dir(rel) != rel {
				rel = path.Dir(rel)
			}
			if isIgnored[rel] {
				errs = append(errs, c.Lend(file))
			}
		}
	}
	return errors.Join(errs...)
}
