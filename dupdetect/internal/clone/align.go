package clone

import (
	"slices"

	"github.com/qualitygate/qualitygate/dupdetect/internal/outline"
)

// An alignment pairs the statements of two pieces of code, left and right, under
// one renaming of locals. It is greedy: after a difference it resumes at the
// nearest statements that match.
type alignment struct {
	files [2]*File
	gap   int
	// ceiling is the first unit on the right, and floor the unit after the left's
	// last. Within one file they keep the sides apart.
	ceiling, floor int32

	tokens int // that match
	// matched has the units whose own tokens match.
	matched []pair
	// differences has what lies between them.
	differences []difference
	// renamed has the locals that correspond, and taken the same for lookup.
	renamed []pair
	taken   [2]map[int32]int32
}

// A pair has an index on the left and one on the right.
type pair [2]int32

// A difference is a run of units on one side, or just the head of a unit.
type difference struct {
	side        int
	first, last int32
	head        bool
}

// A savepoint is a state to which an alignment can return.
type savepoint struct{ tokens, matched, differences, renamed int }

func (a *alignment) save() savepoint {
	return savepoint{a.tokens, len(a.matched), len(a.differences), len(a.renamed)}
}

func (a *alignment) restore(to savepoint) {
	for _, locals := range a.renamed[to.renamed:] {
		delete(a.taken[0], locals[0])
		delete(a.taken[1], locals[1])
	}
	a.tokens, a.matched = to.tokens, a.matched[:to.matched]
	a.differences, a.renamed = a.differences[:to.differences], a.renamed[:to.renamed]
}

func (a *alignment) unit(side int, p pair) *outline.Unit { return &a.files[side].Units[p[side]] }

// match aligns two units with all that is inside them, or changes nothing.
// Under a changed head, such as a new condition, most of the tokens must match.
func (a *alignment) match(p pair) bool {
	start := a.save()
	left, right := a.unit(0, p), a.unit(1, p)
	same := a.sameHead(p)
	size := max(left.Whole.Tokens, right.Whole.Tokens)
	if !same {
		a.restore(start)
		if 2*min(left.Whole.Tokens-left.Own.Tokens, right.Whole.Tokens-right.Own.Tokens) <= size {
			return false
		}
		a.differences = append(a.differences, difference{0, p[0], p[0], true}, difference{1, p[1], p[1], true})
	}
	if a.bodies(p) && (same || 2*(a.tokens-start.tokens) > int(size)) {
		return true
	}
	a.restore(start)
	return false
}

// sameHead pairs two units if they match apart from the statements inside them.
func (a *alignment) sameHead(p pair) bool {
	left, right := a.unit(0, p).Own, a.unit(1, p).Own
	if left.Shape != right.Shape || left.Literals != right.Literals && (a.files[0].Test || a.files[1].Test) {
		return false
	}
	if !slices.EqualFunc(ownLocals(a.files[0], p[0]), ownLocals(a.files[1], p[1]), a.rename) {
		return false
	}
	a.tokens += int(left.Tokens)
	a.matched = append(a.matched, p)
	return true
}

func (a *alignment) sameLiterals() bool {
	return !slices.ContainsFunc(a.matched, func(p pair) bool { return a.unit(0, p).Own.Literals != a.unit(1, p).Own.Literals })
}

func ownLocals(f *File, unit int32) []int32 {
	var locals []int32
	u := &f.Units[unit]
	for use, child := u.FirstUse, unit+1; use < u.AfterUse; {
		if child < u.After && use == f.Units[child].FirstUse {
			use, child = f.Units[child].AfterUse, f.Units[child].After
		} else {
			use, locals = use+1, append(locals, f.Uses[use].Declared)
		}
	}
	return locals
}

// rename makes two locals correspond, unless either has another partner.
func (a *alignment) rename(left, right int32) bool {
	if partner, ok := a.taken[0][left]; ok {
		return partner == right
	}
	if _, ok := a.taken[1][right]; ok {
		return false
	}
	a.taken[0][left], a.taken[1][right] = right, left
	a.renamed = append(a.renamed, pair{left, right})
	return true
}

// bodies aligns each list of statements in one unit with its fellow in the other.
func (a *alignment) bodies(parents pair) bool {
	at := pair{parents[0] + 1, parents[1] + 1}
	after := pair{a.unit(0, parents).After, a.unit(1, parents).After}
	for at != after {
		starts := a.nextLists(at, after)
		rest := starts
		if last, ok := a.resume(starts, next); ok {
			last = a.extend(last, next)
			rest = pair{a.unit(0, last).Next, a.unit(1, last).Next}
		}
		for side, f := range a.files {
			tail := a.ahead(side, rest[side], next)
			if len(tail) > a.gap {
				return false
			}
			a.differ(side, tail)
			for u := starts[side]; u != none; u = f.Units[u].Next {
				at[side] = f.Units[u].After
			}
		}
	}
	return true
}

// nextLists gives the starts of the earliest branch that either side has left.
// A side where that branch is empty has none.
func (a *alignment) nextLists(at, after pair) pair {
	switch {
	case at[0] == after[0]:
		at[0] = none
	case at[1] == after[1], a.unit(0, at).Branch < a.unit(1, at).Branch:
		at[1] = none
	case a.unit(0, at).Branch > a.unit(1, at).Branch:
		at[0] = none
	}
	return at
}

// A direction leads from a unit to a sibling.
type direction func(*outline.Unit) int32

func next(u *outline.Unit) int32 { return u.Next }
func prev(u *outline.Unit) int32 { return u.Prev }

// extend goes on from a matched pair, and returns the last pair that matches.
func (a *alignment) extend(last pair, step direction) pair {
	for {
		p, ok := a.resume(pair{step(a.unit(0, last)), step(a.unit(1, last))}, step)
		if !ok {
			return last
		}
		last = p
	}
}

// resume matches the nearest pair that is at most a gap away.
func (a *alignment) resume(from pair, step direction) (pair, bool) {
	left, right := a.ahead(0, from[0], step), a.ahead(1, from[1], step)
	for skipped := range len(left) + len(right) - 1 {
		for i := max(0, skipped-len(right)+1); i <= min(skipped, len(left)-1); i++ {
			if p := (pair{left[i], right[skipped-i]}); a.match(p) {
				a.differ(0, left[:i])
				a.differ(1, right[:skipped-i])
				return p, true
			}
		}
	}
	return pair{}, false
}

// ahead lists the units from one on, up to one more than a gap holds.
func (a *alignment) ahead(side int, from int32, step direction) []int32 {
	var list []int32
	units := a.files[side].Units
	for u := from; u != none && len(list) <= a.gap; u = step(&units[u]) {
		if a.files[0] == a.files[1] && (side == 0 && units[u].After > a.ceiling || side == 1 && u < a.floor) {
			break
		}
		list = append(list, u)
	}
	return list
}

func (a *alignment) differ(side int, units []int32) {
	if len(units) > 0 {
		a.differences = append(a.differences, difference{side: side, first: slices.Min(units), last: slices.Max(units)})
	}
}
