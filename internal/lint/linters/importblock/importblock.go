// Package importblock spares the formatters that arrange imports most of their
// work. They format the whole file, some of them twice, to change its first lines.
package importblock

import (
	"bytes"
	"go/format"
	"go/parser"
	"go/token"
	"sync"

	"github.com/zeebo/xxh3"
)

// formatted has the hash of each text that go/format is known to leave alone, so
// that the second formatter of a file need not find that out again.
var formatted sync.Map

// Arrange gives what tidy makes of a file. Tidy must change nothing but imports,
// besides what go/format changes.
func Arrange(text []byte, tidy func([]byte) ([]byte, error)) ([]byte, error) {
	head := header(text)
	if tidied, err := tidy(head); err == nil && bytes.Equal(tidied, head) && isFormatted(text) {
		return text, nil
	}
	return tidy(text)
}

// header gives the lines up to the end of the imports, or nothing for a file that does not parse.
func header(text []byte) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return []byte{}
	}
	end := int(file.End() - file.FileStart)
	end += bytes.IndexByte(text[end:], '\n') + 1
	return text[:end:end]
}

func isFormatted(text []byte) bool {
	hash := xxh3.Hash128(text)
	if _, known := formatted.Load(hash); known {
		return true
	}

	// A text that does not parse gives nothing here, and its error in tidy.
	if out, _ := format.Source(text); !bytes.Equal(out, text) {
		return false
	}
	formatted.Store(hash, true)
	return true
}
