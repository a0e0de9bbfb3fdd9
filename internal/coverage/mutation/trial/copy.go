package trial

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/source"
)

// copyTree copies the user's tree, less the caches that lie in it. The copy's repository
// borrows the objects of the user's, so nothing that a test does with git reaches that.
func copyTree(from, to string, caches []string) error {
	if err := os.CopyFS(to, projectFiles{os.DirFS(from).(fs.ReadLinkFS), from, caches}); err != nil {
		return err
	}

	objects := filepath.Join(".git", "objects")
	if !source.Exists(filepath.Join(from, objects)) {
		return nil
	}
	info := filepath.Join(to, objects, "info")
	if err := os.MkdirAll(info, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(info, "alternates"), []byte(filepath.ToSlash(filepath.Join(from, objects))+"\n"), 0o666)
}

// projectFiles hides what is not to be copied.
type projectFiles struct {
	fs.ReadLinkFS
	dir    string
	caches []string
}

func (p projectFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(p.ReadLinkFS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		rel := path.Join(name, e.Name())
		if !e.IsDir() {
			// A .git that is a file leads to a repository outside of the copy.
			return e.Name() == ".git" || e.Type()&^fs.ModeSymlink != 0
		}
		bulk := name == ".git" && e.Name() != "refs"
		return bulk || slices.Contains(p.caches, filepath.Join(p.dir, rel))
	}), err
}
