package baseline

import (
	"cmp"
	"slices"
)

const none = -1

// A matching pairs today's entries with old ones, one for one.
type matching struct {
	now, old []Entry
	// partners has, for each entry of now, the index of its partner in old, or none.
	partners []int
}

// worse reports whether entry i of now is new, or is above its ceiling.
func (m matching) worse(i int) bool {
	return m.partners[i] == none || m.now[i].Score > m.old[m.partners[i]].Score
}

// unmatched gives the old entries that have no partner.
func (m matching) unmatched() []Entry {
	taken := map[int]bool{}
	for _, j := range m.partners {
		taken[j] = true
	}

	var rest []Entry
	for j, e := range m.old {
		if !taken[j] {
			rest = append(rest, e)
		}
	}
	return rest
}

// A keyMatch is a way in which an old entry can be about a new one.
type keyMatch struct {
	// key gives the key that the old entry has, but for its declaration.
	key      func(now Key) Key
	sameDecl func(now, old Decl) bool
}

// keyMatches has the best first.
var keyMatches = []keyMatch{
	{Key.anyDecl, Decl.Continues},
	{Key.anyDecl, namesNoDecl},
	{Key.anyCheck, Decl.Continues},
	{Key.anyCheck, namesNoDecl},
}

func namesNoDecl(_, old Decl) bool { return old == Decl{} }

// preferences are the ways in which an old entry can be the partner of a new one
// with its key, best first. The last leaves the new one worse than its partner.
var preferences = []func(now, old Entry) bool{
	func(now, old Entry) bool {
		return now.Score == old.Score && now.Note == old.Note && now.code == old.code
	},
	func(now, old Entry) bool { return now.Score == old.Score && now.Note == old.Note },
	func(now, old Entry) bool { return now.Score <= old.Score },
	func(Entry, Entry) bool { return true },
}

// match finds the partners. Most keys have one entry, but a declaration has
// several for a mistake that it repeats.
func match(now, old []Entry) matching {
	old = splitSums(now, old)
	partners := slices.Repeat([]int{none}, len(now))

	// High scores choose first, and each takes the lowest ceiling that holds it.
	waiting := indexes(now, func(a, b Entry) int { return cmp.Compare(b.Score, a.Score) })
	free := map[Key][]int{}
	for _, j := range indexes(old, func(a, b Entry) int { return cmp.Compare(a.Score, b.Score) }) {
		free[old[j].anyDecl()] = append(free[old[j].anyDecl()], j)
	}

	for _, way := range keyMatches {
		for _, fits := range preferences {
			waiting = slices.DeleteFunc(waiting, func(i int) bool {
				key := way.key(now[i].Key)
				at := slices.IndexFunc(free[key], func(j int) bool { return way.sameDecl(now[i].Decl, old[j].Decl) && fits(now[i], old[j]) })
				if at < 0 {
					return false
				}
				partners[i] = free[key][at]
				free[key] = slices.Delete(free[key], at, at+1)
				return true
			})
		}
	}
	return matching{now, old, partners}
}

// splitSums divides the old entries whose score is a sum over all the
// declarations of a name, as version 1 had for clones and for coverage. Each
// declaration gets what it needs while the sum lasts, and the last gets the rest.
func splitSums(now, old []Entry) []Entry {
	namesakes := map[Key][]Entry{}
	for _, e := range sorted(slices.Clone(now)) {
		if e.Decl.Nth > 0 && (e.Rule == cloneRule || e.Rule == "coverage") {
			namesakes[e.anyDecl()] = append(namesakes[e.anyDecl()], e)
		}
	}

	var split []Entry
	for _, e := range old {
		parts := namesakes[e.Key]
		if len(parts) < 2 {
			split = append(split, e)
			continue
		}

		for i, left := 0, e.Score; left > 0; i++ {
			e.Decl, e.Score = parts[i].Decl, left
			if i < len(parts)-1 {
				e.Score = min(left, parts[i].Score)
			}
			split = append(split, e)
			left -= e.Score
		}
	}
	return split
}

func indexes(entries []Entry, compare func(a, b Entry) int) []int {
	order := make([]int, len(entries))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return compare(entries[i], entries[j]) })
	return order
}

// NewOrWorse gives the entries of now that old does not accept.
func NewOrWorse(now, old []Entry) []Entry {
	m := match(now, old)
	var worse []Entry
	for i, e := range now {
		if m.worse(i) {
			worse = append(worse, e)
		}
	}
	return worse
}

// Ceilings gives, for each key of now that has an old entry, the score that is accepted.
func Ceilings(now, old []Entry) map[Key]int {
	m := match(now, old)
	ceilings := map[Key]int{}
	for i, j := range m.partners {
		if j != none {
			ceilings[now[i].Key] = m.old[j].Score
		}
	}
	return ceilings
}

// Union gives the least that accepts both a and b. Where they agree it has a's.
func Union(a, b []Entry) []Entry {
	m := match(a, b)
	union := slices.Clone(a)
	for i, j := range m.partners {
		if j == none {
			continue
		}
		if m.old[j].Score > a[i].Score {
			union[i] = m.old[j]
		}
		if m.old[j].Decl == (Decl{}) {
			union[i].Decl = Decl{} // it may stand for another platform's twin too
		}
	}
	return append(union, m.unmatched()...)
}

// Pruned is a baseline without its stale entries, and what was stale.
type Pruned struct {
	// Fixed are the entries that accept nothing.
	Fixed []Entry
	// Lowered are the entries whose ceiling was too high, with their new scores.
	Lowered []Entry
	// Kept is the baseline that remains.
	Kept []Entry
}

// Prune removes what is stale in old, among the keys for which a run has checked
// all that there is. It never adds an entry, nor raises one.
func Prune(now, old []Entry, checked func(Key) bool) Pruned {
	var p Pruned
	m := match(now, old)
	for i, j := range m.partners {
		if j == none {
			continue
		}

		e := m.old[j]
		if now[i].Score < e.Score && checked(e.Key) {
			e.Score = now[i].Score
			p.Lowered = append(p.Lowered, e)
		}
		p.Kept = append(p.Kept, e)
	}

	for _, e := range m.unmatched() {
		if checked(e.Key) {
			p.Fixed = append(p.Fixed, e)
		} else {
			p.Kept = append(p.Kept, e)
		}
	}
	return Pruned{sorted(p.Fixed), sorted(p.Lowered), p.Kept}
}
