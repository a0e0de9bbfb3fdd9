// Package since compares a work tree with the commit at which it left a ref.
//
// It copies that commit to a temporary directory, where a gate can be run on it,
// and pairs the declarations of the two trees by name and content. That follows
// code through renames and moves which git does not see: those of a function
// within or between files, and those to a file that is not yet added.
package since

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// A Change is all that differs from the merge base, committed or not.
type Change struct {
	// Ref is as the user gave it.
	Ref string

	set  *source.Set
	repo *git.Repo
	// tree is the copy of the merge base. Links in it lead no write out of it.
	tree *os.Root
	temp *scratch.Dir
	// old and now are the declarations in the files that differ. origin has what
	// each of now was before, unless it is new.
	old, now []*declaration
	origin   map[*declaration]*declaration
}

// Open finds the merge base of ref and HEAD, and compares the set with it. The
// caller must close the change.
func Open(ctx context.Context, set *source.Set, ref string) (*Change, error) {
	repo, err := git.Open(ctx, set.Dir)
	if err != nil {
		return nil, err
	}
	commit, err := repo.MergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	return OpenAt(ctx, set, repo, ref, commit)
}

// OpenAt is Open with the commit given. The repository is that of the set's directory.
func OpenAt(ctx context.Context, set *source.Set, repo *git.Repo, ref, commit string) (_ *Change, err error) {
	temp, err := scratch.New()
	if err != nil {
		return nil, fmt.Errorf("cannot make a copy of %s: %w", ref, err)
	}
	defer func() {
		if err != nil {
			temp.Close()
		}
	}()
	tree, err := os.OpenRoot(temp.Path)
	if err != nil {
		return nil, err
	}

	c := &Change{Ref: ref, set: set, repo: repo, tree: tree, temp: temp}
	if err := c.compare(ctx, commit); err != nil {
		tree.Close()
		return nil, err
	}
	return c, nil
}

// LastCommit gives the commit that last changed a file, or HEAD if none has.
func LastCommit(ctx context.Context, file string) (string, error) {
	repo, err := git.Open(ctx, filepath.Dir(file))
	if err != nil {
		return "", err
	}
	commits, err := repo.List(ctx, "log", "-1", "-z", "--no-show-signature", "--format=%H", "--", filepath.Base(file))
	if len(commits) == 0 {
		return "HEAD", err
	}
	return commits[0], nil
}

func (c *Change) compare(ctx context.Context, commit string) error {
	for _, m := range c.set.Modules() {
		if !c.holds(m.Dir) {
			return fmt.Errorf("%s is outside of the git repository at the working directory: run --since there", m.Dir)
		}
	}

	names, err := c.repo.Export(ctx, commit, c.tree, needed)
	if err != nil {
		return err
	}
	// The marker ends the search for a config, as the repository's root does.
	if err := c.tree.Mkdir(".git", 0o777); err != nil {
		return err
	}
	if err := c.copyIgnored(ctx); err != nil {
		return err
	}
	if err := c.redirectModules(); err != nil {
		return err
	}

	c.old, c.now = c.differing(names)
	c.origin = pair(c.old, c.now)
	return nil
}

// needed leaves out the content of large assets, of which the go command only
// needs to see that they are there.
func needed(name string, size int64) bool {
	const asset = 1 << 20
	return size < asset || size <= source.MaxFileSize && slices.Contains([]string{".go", ".h", ".c", ".s", ".sum", baseline.Name}, path.Ext(name))
}

// Close removes the copy of the merge base.
func (c *Change) Close() {
	c.tree.Close()
	c.temp.Close()
}

// name gives the path in the repository of a path in the work tree.
func (c *Change) name(file string) string {
	return path.Join(c.repo.Prefix, source.Rel(c.set.Dir, file))
}

func (c *Change) holds(file string) bool { return filepath.IsLocal(c.name(file)) }

// BasePath gives the place in the copy of the merge base for a path in the work tree.
func (c *Change) BasePath(file string) string { return filepath.Join(c.tree.Name(), c.name(file)) }

// GoWork gives the merge base's version of the file that $GOWORK names, or "".
func (c *Change) GoWork() string {
	if file := os.Getenv("GOWORK"); filepath.IsAbs(file) && c.holds(file) {
		return c.BasePath(file)
	}
	return ""
}

// WorkPath is the inverse of BasePath.
func (c *Change) WorkPath(file string) string {
	return filepath.Join(c.set.Dir, source.Rel(c.BasePath(c.set.Dir), file))
}

// files gives the Go files of the set's projects that are in the repository.
func (c *Change) files() []*source.File {
	var files []*source.File
	for _, project := range c.set.Projects {
		files = append(files, source.Files(project.Packages())...)
	}
	return slices.DeleteFunc(files, func(f *source.File) bool { return !c.holds(f.Path) })
}
