package lsp

import (
	"go/token"
	"regexp"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// An encoding gives the number of units that the client counts for a character.
type encoding func(rune) int

var encodings = map[string]encoding{"utf-8": utf8.RuneLen, "utf-16": utf16.RuneLen, "utf-32": func(rune) int { return 1 }}

// A text is one version of a file.
type text struct {
	content string
	// starts has the offset of each line.
	starts []int
	units  encoding
}

func newText(content string, units encoding) *text {
	t := &text{content: content, starts: []int{0}, units: units}
	for i := range len(content) {
		if content[i] == '\n' {
			t.starts = append(t.starts, i+1)
		}
	}
	return t
}

// line gives the offset and the text of a line, counted from 0. Those past the last are empty.
func (t *text) line(n int) (start int, line string) {
	if n >= len(t.starts) {
		return len(t.content), ""
	}
	start = t.starts[max(n, 0)]
	line, _, _ = strings.Cut(t.content[start:], "\n")
	return start, strings.TrimSuffix(line, "\r")
}

func (t *text) position(offset int) position {
	p := position{Line: sort.SearchInts(t.starts, offset+1) - 1}
	for _, r := range t.content[t.starts[p.Line]:offset] {
		p.Character += t.units(r)
	}
	return p
}

// offset takes a position past the end of its line for that end, as the protocol asks.
func (t *text) offset(p position) int {
	start, line := t.line(p.Line)
	for i, r := range line {
		if p.Character <= 0 {
			return start + i
		}
		p.Character -= t.units(r)
	}
	return start + len(line)
}

var word = regexp.MustCompile(`^[\pL\pN_]+`)

// span gives the range from one place to another. Without an end, that is the name at the
// place, or else the rest of the line.
func (t *text) span(from, to finding.Place) span {
	start, line := t.line(from.Line - 1)
	column := min(from.Column-1, len(line))
	if from.Column == 0 {
		column = len(line) - len(strings.TrimLeft(line, " \t"))
	}

	end := start + len(line)
	if name := word.FindString(line[column:]); to.File != "" {
		last, rest := t.line(to.Line - 1)
		end = last + min(to.Column-1, len(rest))
	} else if from.Column > 0 && token.IsIdentifier(name) {
		end = start + column + len(name)
	}
	return span{t.position(start + column), t.position(max(end, start+column))}
}

// edits gives the changes, in whole lines, that lead to other content.
func (t *text) edits(content string) []textEdit {
	edits := []textEdit{}
	for _, e := range udiff.Lines(t.content, content) {
		edits = append(edits, textEdit{span{t.position(e.Start), t.position(e.End)}, e.New})
	}
	return edits
}

// follow moves a range past some edits. It reports false if they touch its lines.
func follow(s span, edits []textEdit) (span, bool) {
	moved := s
	for _, e := range edits {
		from, to := e.Range.Start.Line, e.Range.End.Line
		switch {
		case from > s.End.Line:
		case to > s.Start.Line || to == s.Start.Line && e.Range.End.Character > 0:
			return s, false
		default:
			by := strings.Count(e.NewText, "\n") - (to - from)
			moved.Start.Line, moved.End.Line = moved.Start.Line+by, moved.End.Line+by
		}
	}
	return moved, true
}
