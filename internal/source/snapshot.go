package source

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A Snapshot is the files as one run sees them. Each is read once, so that what
// is hashed is what is checked, and unsaved text takes the place of the disk's.
// It is safe for concurrent use.
type Snapshot struct {
	// Overlay has the unsaved text, by absolute path. It must not be changed.
	Overlay map[string][]byte
	// Began is a time before any file was read.
	Began time.Time

	files sync.Map // of func() (Content, error), by path
}

// Content is the bytes of a file, which must not be changed, and their hash.
type Content struct {
	Text []byte
	Hash cache.Key
}

// Read gives the content of the file at an absolute path, and keeps it.
func (s *Snapshot) Read(path string) (Content, error) {
	once, _ := s.files.LoadOrStore(path, sync.OnceValues(func() (Content, error) { return s.ReadUnkept(path) }))
	return once.(func() (Content, error))()
}

// ReadUnkept is Read for the files of dependencies, which are too many to keep.
func (s *Snapshot) ReadUnkept(path string) (Content, error) {
	text, unsaved := s.Overlay[path]
	if !unsaved {
		var err error
		if text, err = Read(path); err != nil {
			return Content{}, err
		}
	}
	return Content{text, cache.NewHash().Bytes(text).Sum()}, nil
}

// An Entry is a name in a directory.
type Entry struct {
	Name  string
	IsDir bool
}

// ReadDir gives the entries of a directory, sorted by name, with the files in it
// that have never been saved.
func (s *Snapshot) ReadDir(dir string) ([]Entry, error) {
	onDisk, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}

	entries := make([]Entry, len(onDisk))
	for i, e := range onDisk {
		entries[i] = Entry{e.Name(), e.IsDir()}
	}
	for path := range s.Overlay {
		name := filepath.Base(path)
		i, saved := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return cmp.Compare(e.Name, name) })
		if !saved && filepath.Dir(path) == dir {
			entries = slices.Insert(entries, i, Entry{Name: name})
		}
	}
	return entries, nil
}
