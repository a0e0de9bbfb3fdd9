package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// An entry's time is that of its last use, to within touchAfter.
	touchAfter = time.Hour
	trimEvery  = 6 * time.Hour
	keepFor    = 14 * 24 * time.Hour
	maxBytes   = 2 << 30
)

// Trim removes entries that have long gone unused, and then the least recently
// used ones until the rest fit. It does so a few times a day at most.
func (c *Cache) Trim() {
	if c == nil {
		return
	}
	stamp := filepath.Join(c.dir, "trimmed")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < trimEvery {
		return
	}
	_ = os.WriteFile(stamp, []byte("the time of this file is that of the last trim\n"), 0o666)

	type entry struct {
		fs.FileInfo
		path string
	}
	var entries []entry
	paths, _ := fs.Glob(os.DirFS(c.dir), "?/"+strings.Repeat("[0-9a-f]", 2*len(Key{}))+"*") // the directory may have files of others
	for _, path := range paths {
		path = filepath.Join(c.dir, path)
		if info, err := os.Stat(path); err == nil { // another run may have removed it
			entries = append(entries, entry{info, path})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, e := range entries {
		if size += e.Size(); size > maxBytes || time.Since(e.ModTime()) > keepFor {
			_ = os.Remove(e.path)
		}
	}
}
