package since

import (
	"cmp"
	"fmt"
	"slices"
)

// A pairing says what each declaration in the differing files was before.
type pairing struct {
	old, now []*declaration
	origin   map[*declaration]*declaration
}

// A kinship is one way in which a declaration can be an old one.
type kinship struct {
	// family is equal for declarations that may pair.
	family func(*declaration) string
	// least is the likeness that they need.
	least float64
	// tokens is the size below which being alike may be chance.
	tokens int
}

// kinships are ordered from sure to likely. The less that names say, the more
// the content must.
var kinships = []kinship{
	{func(d *declaration) string { return d.file + "\x00" + d.symbol }, 0, 0},
	{func(d *declaration) string { return d.dir + "\x00" + d.symbol }, 0, 0},
	{func(d *declaration) string { return d.symbol }, 0.5, 0},
	{func(d *declaration) string { return d.dir }, 0.75, 0},
	{func(d *declaration) string { return fmt.Sprint(d.grams) }, 1, 20},
}

func pair(old, now []*declaration) pairing {
	p := pairing{old, now, map[*declaration]*declaration{}}
	taken := map[*declaration]bool{}
	for _, k := range kinships {
		old = slices.DeleteFunc(slices.Clone(old), func(d *declaration) bool { return taken[d] })
		now = slices.DeleteFunc(slices.Clone(now), func(d *declaration) bool { return p.origin[d] != nil })
		for _, c := range k.couples(old, now) {
			if !taken[c.old] && p.origin[c.now] == nil {
				taken[c.old], p.origin[c.now] = true, c.old
			}
		}
	}
	return p
}

type couple struct {
	old, now *declaration
	likeness float64
}

// couples gives all that are kin, the most alike first.
func (k kinship) couples(old, now []*declaration) []couple {
	families := map[string][]*declaration{}
	for _, d := range old {
		family := k.family(d)
		families[family] = append(families[family], d)
	}
	var couples []couple
	for _, d := range now {
		for _, o := range families[k.family(d)] {
			if like := likeness(o, d); like >= k.least && len(d.grams) >= k.tokens {
				couples = append(couples, couple{o, d, like})
			}
		}
	}
	slices.SortStableFunc(couples, func(a, b couple) int { return cmp.Compare(b.likeness, a.likeness) })
	return couples
}
