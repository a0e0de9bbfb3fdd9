// Package baseline lets known findings pass, and nothing that is new or worse.
//
// The findings of a run are first reduced to entries, which know no lines: a
// rule and metric at a declaration of a package, with a score. The entries of an
// earlier state, from the baseline file or from a run on an older commit, then
// accept those that they match, one for one, up to their scores.
package baseline

import (
	"cmp"
	"slices"
)

// An Entry is one finding without its position.
type Entry struct {
	Key
	// Score is a ceiling. It is 0 for a rule that has no scores.
	Score int
	// Note tells apart the entries of one key, for the reader and to point at the
	// new one among them. It never decides whether a run passes.
	Note string

	// code is the source line, a better tie-break than the note, and is not stored.
	code string
	// stored marks an entry that was read from a file.
	stored bool
}

// Stored reports whether the entry was read from a baseline file, and not made by a run.
func (e Entry) Stored() bool { return e.stored }

func (e Entry) compare(f Entry) int {
	return cmp.Or(e.Key.compare(f.Key), cmp.Compare(f.Score, e.Score), cmp.Compare(e.Note, f.Note))
}

func sorted(entries []Entry) []Entry {
	slices.SortStableFunc(entries, Entry.compare)
	return entries
}
