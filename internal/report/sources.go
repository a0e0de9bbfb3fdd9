package report

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// sources reads the files that a report points into, each once.
type sources struct {
	base  string
	files map[string][]string
	// prepare sees a file's whole text first.
	prepare func(string) string
}

func newSources(base string) sources { return sources{base, map[string][]string{}, strings.Clone} }

// lines gives a file's lines with their ends, or none if it cannot be read: a
// finding stands without its source. A release check may point at a file of any
// size, or at a link to a device.
func (s sources) lines(file string) []string {
	if _, read := s.files[file]; !read {
		data, _ := source.Read(filepath.Join(s.base, file))
		s.files[file] = slices.Collect(strings.Lines(s.prepare(string(data))))
	}
	return s.files[file]
}

// place gives the line and column of an offset in a file.
func (s sources) place(file string, offset int) finding.Place {
	p := finding.Place{File: file, Line: 1, Column: offset + 1}
	for _, line := range s.lines(file) {
		if p.Column <= len(line) || !strings.HasSuffix(line, "\n") {
			break
		}
		p.Line, p.Column = p.Line+1, p.Column-len(line)
	}
	return p
}

// maxColumn is where columns stay in bytes: converting those of a minified file
// would take quadratic time.
const maxColumn = 4096

// column turns a place's column from bytes, which Go counts, into the UTF-16
// units that editors and SARIF count.
func (s sources) column(p finding.Place) int {
	if p.Column <= 1 || p.Column > maxColumn || p.Line < 1 || p.Line > len(s.lines(p.File)) {
		return p.Column
	}
	line := s.lines(p.File)[p.Line-1]
	before := bom.Trim(line[:min(p.Column-1, len(line))])
	return len(utf16.Encode([]rune(before))) + 1
}
