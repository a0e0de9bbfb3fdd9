package sanitize

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A window is a part of a file. Windows overlap, so that a file of any size is
// searched in little memory and no value is cut in two.
type window struct {
	text []byte
	// The hits that begin from lo up to hi are this window's.
	lo, hi int
	// line and column are those of text[0], counted from 0.
	line, column int
	binary       bool
}

const windowSize = 1 << 20

var buffers = sync.Pool{New: func() any { return new([windowSize]byte) }}

// slide shows visit all of a file. UTF-16 is decoded, and a byte order mark dropped.
func slide(r io.Reader, visit func(*window)) error {
	buffer := buffers.Get().(*[windowSize]byte)
	defer buffers.Put(buffer)
	n, err := io.ReadFull(r, buffer[:])
	if marked(buffer[:n]) && !failed(err) {
		r = transform.NewReader(io.MultiReader(bytes.NewReader(bytes.Clone(buffer[:n])), r), unicode.BOMOverride(transform.Nop))
		n, err = io.ReadFull(r, buffer[:])
	}
	w := window{binary: bytes.IndexByte(buffer[:min(n, 8000)], 0) >= 0} // git's own test
	for err == nil {
		w.text, w.hi = buffer[:n], n-reach
		visit(&w)
		w.line, w.column = w.position(w.hi - reach)
		w.lo = reach
		kept := copy(buffer[:], buffer[w.hi-reach:n])
		n, err = io.ReadFull(r, buffer[kept:])
		n += kept
	}
	if failed(err) {
		return err
	}
	w.text, w.hi = buffer[:n], n
	visit(&w)
	return nil
}

func marked(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\uFEFF")) || bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff})
}

func failed(err error) bool {
	return err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF)
}

// position gives the line and column of an offset, counted from 0.
func (w *window) position(offset int) (line, column int) {
	return advance(w.text[:offset], w.line, w.column)
}

func advance(text []byte, line, column int) (int, int) {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		return line + bytes.Count(text, []byte("\n")), len(text) - last - 1
	}
	return line, column + len(text)
}
