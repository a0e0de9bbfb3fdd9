package baseline

import (
	"cmp"
	"slices"
)

const none = -1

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

// match gives, for each entry of now, the index of its partner in old or none,
// and the indexes of the old entries that are left over. Most keys have one entry;
// those of init functions, build-tag twins and repeated faults have more.
func match(now, old []Entry) (partners, left []int) {
	// High scores choose first, and each takes the lowest ceiling that holds it.
	order := indexes(now, func(a, b Entry) int { return cmp.Compare(b.Score, a.Score) })
	free := map[Key][]int{}
	for _, j := range indexes(old, func(a, b Entry) int { return cmp.Compare(a.Score, b.Score) }) {
		free[old[j].Key] = append(free[old[j].Key], j)
	}
	partners = slices.Repeat([]int{none}, len(now))
	for _, fits := range preferences {
		order = slices.DeleteFunc(order, func(i int) bool {
			candidates := free[now[i].Key]
			at := slices.IndexFunc(candidates, func(j int) bool { return fits(now[i], old[j]) })
			if at >= 0 {
				partners[i] = candidates[at]
				free[now[i].Key] = slices.Delete(candidates, at, at+1)
			}
			return at >= 0
		})
	}
	for _, rest := range free {
		left = append(left, rest...)
	}
	slices.Sort(left)
	return partners, left
}

func indexes(entries []Entry, compare func(a, b Entry) int) []int {
	order := make([]int, len(entries))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return compare(entries[i], entries[j]) })
	return order
}

// Beyond gives the entries of now that old does not excuse.
func Beyond(now, old []Entry) []Entry {
	var beyond []Entry
	partners, _ := match(now, old)
	for i, j := range partners {
		if j == none || now[i].Score > old[j].Score {
			beyond = append(beyond, now[i])
		}
	}
	return beyond
}

// Union gives the least that excuses both a and b. Where they agree it has a's.
func Union(a, b []Entry) []Entry {
	union := slices.Clone(a)
	partners, left := match(a, b)
	for i, j := range partners {
		if j != none && b[j].Score > a[i].Score {
			union[i] = b[j]
		}
	}
	for _, j := range left {
		union = append(union, b[j])
	}
	return union
}

// Slack is by how much a baseline could be tighter.
type Slack struct {
	// Fixed are the entries that excuse nothing.
	Fixed []Entry
	// Lowered are the entries whose ceiling is too high, with their new scores.
	Lowered []Entry
	// Kept is the baseline without that slack.
	Kept []Entry
}

// Tighten finds the slack in old, among the keys for which a run has checked
// all that there is. It never adds an entry, nor raises one.
func Tighten(now, old []Entry, checked func(Key) bool) Slack {
	var s Slack
	partners, left := match(now, old)
	for i, j := range partners {
		if j == none {
			continue
		}
		e := old[j]
		if now[i].Score < e.Score && checked(e.Key) {
			e.Score = now[i].Score
			s.Lowered = append(s.Lowered, e)
		}
		s.Kept = append(s.Kept, e)
	}
	for _, j := range left {
		if checked(old[j].Key) {
			s.Fixed = append(s.Fixed, old[j])
		} else {
			s.Kept = append(s.Kept, old[j])
		}
	}
	return Slack{sorted(s.Fixed), sorted(s.Lowered), s.Kept}
}
