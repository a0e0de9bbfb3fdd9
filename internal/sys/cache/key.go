package cache

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"regexp"
	"sync"

	"github.com/zeebo/xxh3"
)

// A Key is a 128-bit hash.
type Key [16]byte

// A Hash builds a key from parts. Each part goes in with its length, so that
// different parts never give the same bytes.
type Hash struct{ parts []byte }

// NewHash begins a key with the given strings.
func NewHash(parts ...string) *Hash { return new(Hash).Strings(parts...) }

// Strings adds a list of strings.
func (h *Hash) Strings(parts ...string) *Hash {
	h.parts = binary.AppendUvarint(h.parts, uint64(len(parts)))
	for _, part := range parts {
		h.parts = append(binary.AppendUvarint(h.parts, uint64(len(part))), part...)
	}
	return h
}

// Bytes adds the content of a file, or other bulky data.
func (h *Hash) Bytes(data []byte) *Hash { return h.Key(xxh3.Hash128(data).Bytes()) }

// Key adds another key.
func (h *Hash) Key(key Key) *Hash {
	h.parts = append(h.parts, key[:]...)
	return h
}

// Sum gives the key of the parts so far.
func (h *Hash) Sum() Key { return xxh3.Hash128(h.parts).Bytes() }

// Executable identifies this build of qualitygate, and so the analyzers in it
// and the formats of all entries.
var Executable = sync.OnceValues(func() (Key, error) {
	h := xxh3.New()
	path, unknown := os.Executable()
	if err := cmp.Or(unknown, hashFile(h, path)); err != nil {
		return Key{}, fmt.Errorf("cannot identify the qualitygate binary: %w", err)
	}
	return h.Sum128().Bytes(), nil
})

func hashFile(h io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	// The linker puts a hash of the whole near the start, unless it is told not to.
	// Reading on takes longer than all else in a small run.
	const start = 32 << 10
	head, err := io.ReadAll(io.TeeReader(io.LimitReader(f, start), h))
	if !buildID.Match(head) {
		_, err = io.Copy(h, f)
	}
	return err
}

// buildID matches the note that ELF has, and the text that other formats have.
var buildID = regexp.MustCompile(`Go(\x00\x00| build ID: ")[\w-]+/[\w-]+/[\w-]+/[\w-]+`)
