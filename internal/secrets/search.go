package secrets

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// reach is the most bytes that one match can span.
const reach = 4 << 10

// A hit is a value in a text.
type hit struct {
	// at is where its shape begins. The value is from start up to end.
	at, start, end int
	shape          *shape
	term           *term
}

// A searcher finds all shapes in one pass. Regexps are too slow to see every
// byte, so a table of three-byte beginnings says where to try one.
type searcher struct {
	table   [1 << 16]uint8
	buckets [][]beginning
}

type beginning struct {
	text  []byte
	shape *shape
}

// slot hashes the first three bytes of a word, whatever their case.
func slot(word uint32) uint16 { return uint16(((word | 0x202020) << 8) * 0x9e3779b1 >> 16) }

func newSearcher(wanted func(*shape) bool) *searcher {
	s := &searcher{buckets: make([][]beginning, 1)}
	for i := range shapes {
		if !wanted(&shapes[i]) {
			continue
		}
		for _, start := range shapes[i].starts {
			bucket := &s.table[slot(binary.LittleEndian.Uint32([]byte(start+" ")))]
			if *bucket == 0 {
				*bucket, s.buckets = uint8(len(s.buckets)), append(s.buckets, nil)
			}
			s.buckets[*bucket] = append(s.buckets[*bucket], beginning{[]byte(start), &shapes[i]})
		}
	}
	return s
}

// search gives the values in text, in order, and none twice.
func (s *searcher) search(text []byte) []hit {
	var hits []hit
	for at := s.next(text, 0); at >= 0; at = s.next(text, at+1) {
		for _, b := range s.buckets[s.table[slot(binary.LittleEndian.Uint32(text[at:]))]] {
			if !bytes.EqualFold(text[at:min(at+len(b.text), len(text))], b.text) {
				continue
			}
			if h, ok := b.shape.match(text, at); ok {
				hits = keep(hits, h)
			}
		}
	}
	return hits
}

// next gives the first offset from at on where a shape may begin, or -1.
func (s *searcher) next(text []byte, at int) int {
	for rest := text[at:]; len(rest) >= 4; rest = rest[1:] {
		if s.table[slot(binary.LittleEndian.Uint32(rest))] != 0 {
			return len(text) - len(rest)
		}
	}
	return -1
}

// keep adds h, or joins it to the last value if they overlap. A known token then
// replaces the guess that found it by the name before it.
func keep(hits []hit, h hit) []hit {
	if len(hits) == 0 || h.start >= hits[len(hits)-1].end {
		return append(hits, h)
	}
	last := &hits[len(hits)-1]
	start, end := min(h.start, last.start), max(h.end, last.end)
	if last.shape.guess && !h.shape.guess {
		*last = h
	}
	last.start, last.end = start, end
	return hits
}

func (s *shape) match(text []byte, at int) (hit, bool) {
	window := text[at:min(at+reach, len(text))]
	// A regexp's cost grows with its input, and only a key goes on past its line.
	if end := bytes.IndexByte(window, '\n'); end >= 0 && s.kind != PrivateKey {
		window = window[:end]
	}
	groups := s.pattern().FindSubmatchIndex(window)
	if groups == nil {
		return hit{}, false
	}

	if i := slices.IndexFunc(groups[2:], func(offset int) bool { return offset >= 0 }); i >= 0 {
		groups = groups[2+i:]
	}
	h := hit{at: at, start: at + groups[0], end: at + groups[1], shape: s}
	return h, s.real(text[:at], string(text[h.start:h.end]), text[h.end:])
}
