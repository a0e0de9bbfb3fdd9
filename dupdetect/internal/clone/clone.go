// Package clone finds the runs of statements and declarations that occur more
// than once in a set of outlines.
package clone

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/qualitygate/qualitygate/dupdetect/internal/outline"
)

const none = outline.None

// tableWrapper is more tokens than a function needs just to return a table.
const tableWrapper = 20

// A File is one file to search.
type File struct {
	outline.Outline
	// Test files match only where their literals match too.
	Test bool
}

// A Group is a piece of code with its copies, none of which overlap.
type Group struct {
	// Content is a hash of the normalised code.
	Content outline.Hash
	// Tokens is the number of tokens in which the copies match.
	Tokens int
	// Copies are in the order of the files, and then of their positions.
	Copies []Copy
	// Differences has the code by which copies have drifted, in the same order.
	Differences []Copy

	size int // of the longest copy
}

// A Copy is a range of code.
type Copy struct {
	// File is an index of the files that were searched.
	File     int
	Pos, End token.Pos
	// Offset and Tokens give the same range in tokens of the file.
	Offset, Tokens int

	span
}

// Find gives the groups whose copies match in at least so many tokens, with up to
// gap statements in a row that differ. The longest come first. One group may
// lie inside another.
func Find(files []File, tokens, gap int) []Group {
	s := &search{files: files, tokens: tokens, notes: make([][]note, len(files))}
	for i, f := range files {
		s.notes[i] = make([]note, len(f.Units))
	}
	groups := s.exact()
	if gap > 0 {
		groups = append(groups, s.drifted(gap)...)
	}
	return Merge(groups)
}

// Merge makes one list of groups, with the longest first.
func Merge(lists ...[]Group) []Group {
	return slices.SortedStableFunc(slices.Values(slices.Concat(lists...)), func(a, b Group) int {
		return cmp.Or(b.size-a.size, len(b.Copies)-len(a.Copies))
	})
}

// Parts splits a copy in the file into its declarations. A run of statements is one part.
func (f *File) Parts(c Copy) []Copy {
	if f.Units[c.first].Parent != none {
		return []Copy{c}
	}
	var parts []Copy
	for u := c.first; u <= c.last; u = f.Units[u].After {
		parts = append(parts, f.copyOf(span{c.file, u, u}))
	}
	return parts
}

// Isolate keeps later searches from joining a declaration to its neighbours.
func (f *File) Isolate(declaration Copy) {
	u := &f.Units[declaration.first]
	if u.Prev != none {
		f.Units[u.Prev].Next = none
	}
	if u.Next != none {
		f.Units[u.Next].Prev = none
	}
	u.Prev, u.Next = none, none
}

type search struct {
	files  []File
	tokens int
	notes  [][]note // by file and unit
	claims int32
}

// A note is what the search has learnt about a unit.
type note struct {
	// windowEnd is the last unit of the window that starts here, or none.
	windowEnd int32
	// claim is equal, and not 0, for windows that one group has already paired.
	claim int32
	// periodic marks a part of a run that overlaps itself.
	periodic bool
	// aligned marks a part of a drifted copy.
	aligned bool
}

// A span is a run of sibling units, both ends included.
type span struct{ file, first, last int32 }

func (s *search) copyOf(r span) Copy { return s.files[r.file].copyOf(r) }

func (f *File) copyOf(r span) Copy {
	first, last := &f.Units[r.first], &f.Units[r.last]
	return Copy{
		File: int(r.file), Pos: first.Pos, End: last.End, span: r,
		Offset: int(first.Offset), Tokens: int(last.Offset + last.Whole.Tokens - first.Offset),
	}
}

// overlap reports whether a reaches into b, which does not start before it.
func (s *search) overlap(a, b span) bool {
	return a.file == b.file && b.first < s.files[a.file].Units[a.last].After
}

// isTable reports whether a span is mostly data, with too little code around it
// to be worth sharing. A whole function that was pasted with its data, as a
// table-driven test is, needs only a little code to be a copy.
func (s *search) isTable(r span, sameData bool) bool {
	units := s.files[r.file].Units
	var code, inFunctions, data int
	for i := r.first; i != units[r.last].Next; i = units[i].Next {
		u := &units[i]
		code, data = code+int(u.Whole.Tokens-u.Data), data+int(u.Data)
		if u.Function {
			inFunctions += int(u.Whole.Tokens - u.Data)
		}
	}
	return code < s.tokens && code < data && (!sameData || inFunctions < tableWrapper)
}

// A keyed span is filed under a hash of its content.
type keyed struct {
	key outline.Hash
	span
}

// buckets gives each set of two or more spans that share a key. Sets and their
// members keep the order of the input.
func buckets(perFile [][]keyed) [][]span {
	total := 0
	for _, list := range perFile {
		total += len(list)
	}
	sizes := make(map[outline.Hash]int32, total)
	for _, list := range perFile {
		for _, k := range list {
			sizes[k.key]++
		}
	}
	var sets [][]span
	for _, list := range perFile {
		for _, k := range list {
			n := sizes[k.key]
			if n > 1 { // from here on the entry has the set's index, complemented
				sets = append(sets, make([]span, 0, n))
				n = ^int32(len(sets) - 1)
				sizes[k.key] = n
			}
			if n < 0 {
				sets[^n] = append(sets[^n], k.span)
			}
		}
	}
	return sets
}
