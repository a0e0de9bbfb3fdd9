package baseline

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/atomicfile"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A File is a baseline on disk, or the place for one.
type File struct {
	Path    string
	Exists  bool
	Entries []Entry

	modules []*source.Module
}

// Files are the baselines of a run. There is more than one only where its
// modules are set up apart.
type Files []*File

// Path gives the baseline of a module: the nearest at or above it, up to the
// repository's root, or else a new one beside the config, or at the project's root.
func Path(m *source.Module) string {
	top := source.Repository(m.Dir)
	for dir := m.Dir; ; dir = filepath.Dir(dir) {
		// Lstat, so that a dangling link is an error and not an empty baseline.
		if _, err := os.Lstat(filepath.Join(dir, Name)); err == nil {
			return filepath.Join(dir, Name)
		}
		if dir == top || dir == filepath.Dir(dir) {
			break
		}
	}
	if !source.Within(m.Base, m.Dir) || top != "" && !source.Within(top, m.Base) {
		return filepath.Join(m.Dir, Name)
	}
	return filepath.Join(m.Base, Name)
}

// Locate finds the baselines of the selected modules, and does not read them.
func Locate(set *source.Set) Files {
	var files Files
	for _, m := range set.Modules() {
		path := Path(m)
		i := slices.IndexFunc(files, func(f *File) bool { return f.Path == path })
		if i < 0 {
			_, err := os.Lstat(path)
			i, files = len(files), append(files, &File{Path: path, Exists: !errors.Is(err, fs.ErrNotExist)})
		}
		files[i].modules = append(files[i].modules, m)
	}
	return files
}

// Load reads the baselines of the selected modules.
func Load(set *source.Set) (Files, error) {
	files := Locate(set)
	for _, f := range files {
		if !f.Exists {
			continue
		}
		data, err := os.ReadFile(f.Path)
		if err != nil {
			return nil, finding.Problemf(f.Path, 0, "%v", errors.Unwrap(err))
		}
		if f.Entries, err = Parse(f.Path, data); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Entries gives those of all the files that hold for their packages. A nested
// module with a baseline of its own is not excused by the one above.
func (files Files) Entries() []Entry {
	var all []Entry
	for _, f := range files {
		all = append(all, files.Share(f, f.Entries)...)
	}
	return all
}

// Sift gives those of a set's findings that the files do not excuse.
func (files Files) Sift(set *source.Set, findings []finding.Finding) []finding.Finding {
	entries := files.Entries()
	if len(entries) == 0 {
		return findings
	}
	return Take(set, findings).Sift(entries)
}

// Share gives the entries that belong in f.
func (files Files) Share(f *File, entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		return len(files) > 1 && files.holding(e.Dir, f) != f
	})
}

// holding gives the file of the innermost module around dir, or else the fallback.
func (files Files) holding(dir string, fallback *File) *File {
	holder, depth := fallback, 0
	for _, f := range files {
		for _, m := range f.modules {
			if len(m.Dir) > depth && source.Within(m.Dir, dir) {
				holder, depth = f, len(m.Dir)
			}
		}
	}
	return holder
}

// Write replaces the file's entries. It leaves alone a file that has them already.
func (f *File) Write(entries []Entry) error {
	root := filepath.Dir(f.Path)
	data := format(root, entries)
	if f.Exists && bytes.Equal(data, format(root, f.Entries)) {
		return nil
	}
	return atomicfile.Write(f.Path, data)
}
