package secrets

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/qualitygate/qualitygate/internal/sys/bom"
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

// eachWindow shows visit all of a file. UTF-16 is decoded, and a byte order mark dropped.
func eachWindow(r io.Reader, visit func(*window) error) error {
	r, err := decoded(r)
	if err != nil {
		return err
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()

	var w window
	for {
		if _, err := buffer.ReadFrom(io.LimitReader(r, int64(windowSize-buffer.Len()))); err != nil {
			return err
		}
		w.text, w.hi = buffer.Bytes(), buffer.Len()
		if w.lo == 0 {
			w.binary = bytes.IndexByte(w.text[:min(w.hi, 8000)], 0) >= 0 // git's own test
		}
		if w.hi < windowSize {
			return visit(&w)
		}

		w.hi -= reach
		if err := visit(&w); err != nil {
			return err
		}
		w.line, w.column = advance(buffer.Next(w.hi-reach), w.line, w.column)
		w.lo = reach
	}
}

// decoded gives the text of r in UTF-8 if it has a byte order mark. Any other
// text is left alone, because the decoder would slow the search down.
func decoded(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 16)
	start, err := buffered.Peek(3)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if marked(start) {
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), nil
	}
	return buffered, nil
}

func marked(text []byte) bool {
	return bom.Has(text) || bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff})
}

// advance gives the line and column after a text that begins at those given.
func advance(text []byte, line, column int) (int, int) {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		return line + bytes.Count(text, []byte("\n")), len(text) - last - 1
	}
	return line, column + len(text)
}
