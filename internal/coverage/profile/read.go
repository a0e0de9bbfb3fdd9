// Package profile reads the profiles of Go's own coverage tool, and works out
// from their blocks which items they prove to be covered.
package profile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

const (
	maxLine = 64 << 10
	// maxDistinct bounds the text of the lines that are kept. One costs the memory
	// of at least leastLine bytes.
	maxDistinct = 256 << 20
	leastLine   = 64
)

// A tally is one block, however often profiles repeat it.
type tally struct {
	// file is nil for a block that does not count.
	file *file
	span
	entered bool
	// count is the sum in the atomic profile that is being read.
	count uint64
}

// An entry is one way in which the profile spells a block.
type entry struct {
	// key is the text of its lines before the count.
	key string
	*tally
	// next followed it last time. Each test binary lists the blocks in one order, so
	// this spares most lookups.
	next *entry
}

// A reader folds the lines that repeat a block, so that its memory grows with the
// source and not with the profile.
type reader struct {
	sources *Sources
	// last is the entry of the line before. Until there is one, it has no tally.
	last *entry
	mode string
	// touched has the files with a count since the last mode line.
	touched []*file
}

// Read takes in a profile, or several one after the other. Errors are placed in
// the file at path.
func (s *Sources) Read(path string, in io.Reader) error {
	r := &reader{sources: s, last: &entry{}}
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, maxLine), maxLine)

	n := 1
	for ; lines.Scan(); n++ {
		if err := r.line(lines.Bytes()); err != nil {
			return finding.Problemf(path, n, "%v", err)
		}
	}
	r.endPart()

	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return finding.Problemf(path, n, "not a coverage profile: the line is longer than %d KiB", maxLine>>10)
	case err != nil:
		return finding.Problemf(path, n, "%v", err)
	case r.mode == "": // for a package without statements, go test writes only the mode
		return finding.Problemf(path, max(n-1, 1), "the profile is empty: it has no mode line")
	}
	return nil
}

func (r *reader) line(line []byte) error {
	key, count := cutCount(line)
	e := r.last.next
	if e == nil || e.key != string(key) {
		e = r.sources.entries[string(key)]
	}
	if e != nil && r.mode != "" {
		r.count(e, count)
		return nil
	}

	// Joined files may each bring a byte order mark.
	if clean := bytes.TrimSpace(bom.Trim(line)); len(clean) < len(line) {
		return r.line(clean)
	}
	if mode, ok := bytes.CutPrefix(line, []byte("mode:")); ok {
		return r.beginPart(strings.TrimSpace(string(mode)))
	}
	if len(line) == 0 {
		return nil
	}
	if r.mode == "" {
		return fmt.Errorf(`not a coverage profile: it begins with %.40q, not with "mode:"`, line)
	}
	return r.addBlock(line)
}

// addBlock takes in a line whose block no profile has had yet.
func (r *reader) addBlock(line []byte) error {
	key, count := cutCount(line)
	parsed, err := cover.ParseProfilesFromReader(strings.NewReader("mode: set\n" + string(key) + " 0"))
	if err != nil {
		return fmt.Errorf("malformed line %.200q: want FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT", line)
	}

	r.sources.size += max(len(key), leastLine)
	if r.sources.size > maxDistinct {
		return fmt.Errorf("the distinct lines of the profiles take more than %d MiB: give -coverpkg fewer packages", maxDistinct>>20)
	}

	t, err := r.sources.place(parsed[0].FileName, parsed[0].Blocks[0])
	if err != nil {
		return err
	}
	e := &entry{key: string(key), tally: t}
	r.sources.entries[e.key] = e
	r.count(e, count)
	return nil
}

// cutCount splits a line before its last number, and gives no key if it ends in
// none. It runs on every line, and so does without strconv's copy.
func cutCount(line []byte) (key []byte, count uint64) {
	space := bytes.LastIndexByte(line, ' ')
	digits := line[space+1:]
	if space < 0 || len(digits) == 0 || len(digits) > 18 {
		return nil, 0
	}

	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return nil, 0
		}
		count = count*10 + uint64(digit-'0')
	}
	return line[:space], count
}

func (r *reader) count(e *entry, count uint64) {
	r.last.next, r.last = e, e
	t := e.tally
	if count == 0 || t.file == nil {
		return
	}
	t.entered = true

	// Only atomic counts are exact.
	if r.mode == "atomic" {
		t.count += count
		if !t.file.touched {
			t.file.touched, r.touched = true, append(r.touched, t.file)
		}
	}
}

func (r *reader) beginPart(mode string) error {
	if !slices.Contains([]string{"set", "count", "atomic"}, mode) {
		return fmt.Errorf("unknown mode %.40q: want set, count or atomic", mode)
	}
	r.endPart()
	r.mode = mode
	r.sources.locator.movedRoot = "" // joined profiles may be from different machines
	return nil
}

// endPart draws what follows from the counts of one profile, which those of the
// next could only blur.
func (r *reader) endPart() {
	for _, f := range r.touched {
		f.compareCounts()
	}
	r.touched = r.touched[:0]
}
