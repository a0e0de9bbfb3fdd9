package report

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/qualitygate/qualitygate/internal/finding"
)

const byteOrderMark = "\uFEFF"

// sources reads the files that a report points into, each once.
type sources struct {
	base  string
	files map[string][]string
}

func newSources(base string) sources { return sources{base, map[string][]string{}} }

// lines gives a file's lines with their ends, or none if it cannot be read: a
// finding stands without its source.
func (s sources) lines(file string) []string {
	lines, ok := s.files[file]
	if !ok {
		data, _ := os.ReadFile(filepath.Join(s.base, file))
		for line := range strings.Lines(string(data)) {
			lines = append(lines, line)
		}
		s.files[file] = lines
	}
	return lines
}

// column turns a place's column from bytes, which Go counts, into the UTF-16
// units that editors and SARIF count.
func (s sources) column(p finding.Place) int {
	if p.Column <= 1 || p.Line < 1 || p.Line > len(s.lines(p.File)) {
		return p.Column
	}
	line := s.lines(p.File)[p.Line-1]
	before := strings.TrimPrefix(line[:min(p.Column-1, len(line))], byteOrderMark)
	return len(utf16.Encode([]rune(before))) + 1
}
