// Package baseline lets known findings pass, and nothing that is new or worse.
//
// The findings of a run are first reduced to entries, which know no lines: a
// rule and metric at a symbol of a package, with a score. The entries of an
// earlier state, from the baseline file or from a run on an older commit, then
// excuse those that they match, one for one, up to their scores.
package baseline

import (
	"cmp"
	"slices"
	"strings"
)

// A Key says what an entry is about.
type Key struct {
	// Dir is the package's absolute directory.
	Dir string
	// Symbol is "" for the package as a whole.
	Symbol       string
	Rule, Metric string
}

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

// Symbol spells a finding's symbol as keys do. A method stays the same method
// when its receiver becomes a pointer.
func Symbol(symbol string) string {
	if rest, ok := strings.CutPrefix(symbol, "(*"); ok {
		return strings.Replace(rest, ")", "", 1)
	}
	return symbol
}

// Owner gives the declaration that a symbol such as T.Field or cmd.RunE is part of.
func Owner(symbol string) string {
	if i := strings.IndexAny(symbol, ".[#"); i > 0 {
		return symbol[:i]
	}
	return symbol
}

func (k Key) compare(l Key) int {
	return cmp.Or(cmp.Compare(k.Dir, l.Dir), cmp.Compare(k.Symbol, l.Symbol), cmp.Compare(k.Rule, l.Rule), cmp.Compare(k.Metric, l.Metric))
}

func (e Entry) compare(f Entry) int {
	return cmp.Or(e.Key.compare(f.Key), cmp.Compare(f.Score, e.Score), cmp.Compare(e.Note, f.Note))
}

func sorted(entries []Entry) []Entry {
	slices.SortStableFunc(entries, Entry.compare)
	return entries
}

// Unmark splits a key's symbol into the mark that an external test's has, and the rest.
func Unmark(symbol string) (mark, rest string) {
	rest = strings.TrimPrefix(symbol, externalPrefix)
	return symbol[:len(symbol)-len(rest)], rest
}
