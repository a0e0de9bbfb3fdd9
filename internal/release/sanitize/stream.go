package sanitize

import (
	"bytes"
	"cmp"
	"io"
	"strings"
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

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// slide shows visit all of a file. UTF-16 is decoded, and a byte order mark dropped.
func slide(r io.Reader, visit func(*window) error) error {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	fill := func(drop int) error {
		buffer.Next(drop)
		_, err := buffer.ReadFrom(io.LimitReader(r, int64(windowSize-buffer.Len())))
		return err
	}
	err := fill(windowSize)
	if marked(buffer.Bytes()) {
		r = transform.NewReader(io.MultiReader(strings.NewReader(buffer.String()), r), unicode.BOMOverride(transform.Nop))
		err = cmp.Or(err, fill(windowSize))
	}
	w := window{binary: bytes.IndexByte(buffer.Bytes()[:min(buffer.Len(), 8000)], 0) >= 0} // git's own test
	for buffer.Len() == windowSize {
		w.text, w.hi = buffer.Bytes(), windowSize-reach
		if err := cmp.Or(err, visit(&w)); err != nil {
			return err
		}
		w.line, w.column = advance(w.text[:w.hi-reach], w.line, w.column)
		w.lo, err = reach, fill(w.hi-reach)
	}
	w.text, w.hi = buffer.Bytes(), buffer.Len()
	return cmp.Or(err, visit(&w))
}

func marked(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\uFEFF")) || bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff})
}

// advance gives the line and column after a text that begins at those given.
func advance(text []byte, line, column int) (int, int) {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		return line + bytes.Count(text, []byte("\n")), len(text) - last - 1
	}
	return line, column + len(text)
}
