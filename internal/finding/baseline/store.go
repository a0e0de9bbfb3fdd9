package baseline

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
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
		if source.Exists(filepath.Join(dir, Name)) {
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

// Load reads the baselines of the selected modules.
func Load(set *source.Set) (Files, error) {
	var files Files
	for _, m := range set.Modules() {
		path := Path(m)
		i := slices.IndexFunc(files, func(f *File) bool { return f.Path == path })
		if i < 0 {
			f, err := read(path)
			if err != nil {
				return nil, err
			}
			i, files = len(files), append(files, f)
		}
		files[i].modules = append(files[i].modules, m)
	}
	return files, nil
}

// read reads the baseline at path, if there is one. A dangling link is an error,
// and not an empty baseline.
func read(path string) (*File, error) {
	f := &File{Path: path, Exists: source.Exists(path)}
	if !f.Exists {
		return f, nil
	}

	data, err := source.Read(path)
	if err != nil {
		return nil, err
	}
	f.Entries, err = Parse(path, data)
	return f, err
}

// Entries gives those of all the files that hold for their packages. A nested
// module with a baseline of its own is not covered by the one above.
func (files Files) Entries() []Entry {
	var all []Entry
	for _, f := range files {
		all = append(all, files.EntriesFor(f, f.Entries)...)
	}
	return all
}

// Filter gives those of a set's findings that the files do not accept.
func (files Files) Filter(set *source.Set, findings []finding.Finding) []finding.Finding {
	entries := files.Entries()
	if len(entries) == 0 {
		return findings
	}
	return NewTally(set, findings).Filter(entries)
}

// EntriesFor gives the entries that belong in f: all but those of a module that has another file.
func (files Files) EntriesFor(f *File, entries []Entry) []Entry {
	var modules []*source.Module
	for _, other := range files {
		modules = append(modules, other.modules...)
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		if len(files) == 1 {
			return false
		}
		m := innermost(modules, e.Dir)
		return m != nil && !slices.Contains(f.modules, m)
	})
}

// Update reads the file again, since another run may have written it meanwhile,
// and replaces its entries with what change makes of them. It leaves alone a file
// that has those entries already.
func (f *File) Update(ctx context.Context, change func(current *File) []Entry) error {
	unlock, err := lock(ctx, f.Path)
	if err != nil {
		return err
	}
	defer unlock()

	current, err := read(f.Path)
	if err != nil {
		return err
	}

	root := filepath.Dir(f.Path)
	data := Format(root, change(current))
	if current.Exists && bytes.Equal(data, Format(root, current.Entries)) {
		return nil
	}
	return atomicfile.Write(f.Path, data)
}
