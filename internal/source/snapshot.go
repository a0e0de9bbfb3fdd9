package source

import (
	"sync"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A Snapshot is the files as one run sees them. Each is read once, so that what
// is hashed is what is checked, and unsaved text takes the place of the disk's.
// It is safe for concurrent use.
type Snapshot struct {
	overlay map[string][]byte
	files   sync.Map // of func() (Content, error), by path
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
	text, unsaved := s.overlay[path]
	if !unsaved {
		var err error
		if text, err = Read(path); err != nil {
			return Content{}, err
		}
	}
	return Content{text, cache.NewHash().Bytes(text).Sum()}, nil
}
