package dialog

import (
	"io"
	"strings"
	"unicode/utf8"
)

// memory bounds both a line, and the text in which a question is looked for.
const memory = 16 << 10

// The states of a screen within an escape sequence.
const (
	inText    = iota
	inEscape  // after ESC
	inControl // after ESC [, until a final byte
	inString  // after ESC ] and the like, until BEL or ESC \
)

// A screen turns what a terminal is sent into plain lines: it drops escape
// sequences, and keeps the last version of a line that is written over.
type screen struct {
	out      io.Writer
	state    int
	returned bool // the next character begins the line anew
	line     []byte
	// recent is the finished lines since the last answer, and answered is how much
	// of line came before that answer.
	recent   []byte
	answered int
}

func (s *screen) Write(p []byte) (int, error) {
	var lines []byte
	for _, b := range p {
		if s.escaped(b) {
			continue
		}
		if s.put(b); b == '\n' || len(s.line) >= memory {
			lines, s.recent = append(lines, s.line...), append(s.recent, s.line[s.answered:]...)
			s.line, s.answered = s.line[:0], 0
		}
	}
	s.recent = append(s.recent[:0], s.recent[max(0, len(s.recent)-memory):]...)
	_, err := s.out.Write(lines)
	return len(p), err
}

// escaped reports whether b is part of an escape sequence.
func (s *screen) escaped(b byte) bool {
	switch {
	case b == 0x1b:
		s.state = inEscape
	case s.state == inText:
		return false
	case s.state == inEscape && b == '[':
		s.state = inControl
	case s.state == inEscape && strings.IndexByte("]PX^_", b) >= 0:
		s.state = inString
	case s.state == inEscape && b >= '0', s.state == inControl && b >= '@', s.state == inString && b == '\a':
		s.state = inText
	}
	return true
}

func (s *screen) put(b byte) {
	switch {
	case b == '\r':
		s.returned = true
	case b == '\b':
		_, size := utf8.DecodeLastRune(s.line)
		s.line = s.line[:len(s.line)-size]
		s.answered = min(s.answered, len(s.line))
	case b == '\n':
		s.line, s.returned = append(s.line, b), false
	case b >= ' ' || b == '\t':
		if s.returned {
			s.line, s.answered, s.returned = s.line[:0], 0, false
		}
		s.line = append(s.line, b)
	}
}

// fresh gives the text since the last call of forget.
func (s *screen) fresh() string { return string(s.recent) + string(s.line[s.answered:]) }

func (s *screen) forget() { s.recent, s.answered = s.recent[:0], len(s.line) }

// flush hands on a last line that has no end.
func (s *screen) flush() error {
	_, err := s.out.Write(s.line)
	return err
}
