package record

import (
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
)

// A Test is the import path of a package, a space, and one of its top-level tests.
type Test string

// NewTest names a test of a package.
func NewTest(importPath, name string) Test { return Test(importPath + " " + name) }

// Split gives the import path and the name.
func (t Test) Split() (importPath, name string) {
	importPath, name, _ = strings.Cut(string(t), " ")
	return importPath, name
}

// An ItemSet has a bit for each item of a file, the lowest bit of a byte first.
type ItemSet []byte

// CoveredIn gives the items that are covered.
func CoveredIn(states []item.State) ItemSet {
	set := make(ItemSet, (len(states)+7)/8)
	for i, state := range states {
		if state == item.Covered {
			set[i/8] |= 1 << (i % 8)
		}
	}
	return set
}

// Has reports whether item i is in the set.
func (s ItemSet) Has(i int) bool { return s[i/8]&(1<<(i%8)) != 0 }

// TestsOf gives the tests that reach one of some items, in order.
func (f File) TestsOf(items ...int) []Test {
	var tests []Test
	for test, set := range f.Tests {
		if slices.ContainsFunc(items, set.Has) {
			tests = append(tests, test)
		}
	}
	slices.Sort(tests)
	return tests
}

// joinTests adds more to have, which it returns. It shares no memory with more.
func joinTests(have, more map[Test]ItemSet) map[Test]ItemSet {
	for test, set := range more {
		if have == nil {
			have = map[Test]ItemSet{}
		}
		joined := slices.Clone(set)
		for i, bits := range have[test] {
			joined[i] |= bits
		}
		have[test] = joined
	}
	return have
}
