// Package cache stores results by the hash of everything that they depend on.
//
// An entry is one file, written under another name and then renamed, so that
// concurrent runs and kills leave only whole entries. It begins with a checksum
// of its key and content, and one that does not match is a miss. Nothing here
// can fail a run: what cannot be stored is computed again next time.
package cache

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// A Cache is a directory of entries. A nil Cache holds and stores nothing.
type Cache struct{ dir string }

// Open makes the cache's directory if need be.
func Open() (*Cache, error) {
	dir, err := cachedir.Make("results")
	if err != nil {
		return nil, err
	}
	return &Cache{dir}, nil
}

func (c *Cache) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(c.dir, name[:1], name)
}

func checksum(key Key, data []byte) []byte {
	sum := NewHash().Key(key).Key(xxh3.Hash128(data).Bytes()).Sum()
	return sum[:]
}

// Get gives the entry that was stored under key.
func (c *Cache) Get(key Key) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	entry, _ := os.ReadFile(c.path(key))
	n := len(key)
	if len(entry) < n || !bytes.Equal(entry[:n], checksum(key, entry[n:])) {
		return nil, false
	}
	c.Touch(key)
	return entry[n:], true
}

// Touch keeps an entry from being trimmed, without reading it. It is for one that
// a hit has named, so the cache is not nil.
func (c *Cache) Touch(key Key) {
	if info, err := os.Stat(c.path(key)); err == nil && time.Since(info.ModTime()) > touchAfter {
		_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	}
}

// Put stores an entry, if it can.
func (c *Cache) Put(key Key, data []byte) {
	if c == nil {
		return
	}
	path := c.path(key)
	_ = os.Mkdir(filepath.Dir(path), 0o777)
	// No sync: the checksum catches what a power cut leaves behind.
	temp := path + "." + rand.Text()
	if os.WriteFile(temp, append(checksum(key, data), data...), 0o666) != nil || os.Rename(temp, path) != nil {
		_ = os.Remove(temp)
	}
}
