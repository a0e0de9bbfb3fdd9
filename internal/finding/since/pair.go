package since

import (
	"cmp"
	"slices"
)

// A kinship is one way in which a declaration can be an old one.
type kinship struct {
	// family is equal for declarations that may pair, and "" for one that may not.
	family func(*declaration) string
	// least is the likeness that they need.
	least float64
}

// kinships are ordered from sure to likely. The less that names say, the more
// the content must.
var kinships = []kinship{
	{func(d *declaration) string { return d.file + "\x00" + d.symbol }, 0},
	{func(d *declaration) string { return d.dir + "\x00" + d.symbol }, 0},
	{func(d *declaration) string { return d.symbol }, 0.5},
	{func(d *declaration) string { return d.dir }, 0.75},
	{telling, 1},
}

// telling gives the content of a declaration that is too large to be like another by chance.
func telling(d *declaration) string {
	const tokens = 20
	if len(d.grams) < tokens {
		return ""
	}
	return d.content
}

// maxCouples bounds the search for what was edited as well as renamed, which
// compares each with each. What it gives up on counts as new.
const maxCouples = 1_000_000

// A pairing holds the declarations, old and new, that have found a partner.
type pairing map[*declaration]*declaration

// pair gives the old declaration that each of now was, if any.
func pair(old, now []*declaration) map[*declaration]*declaration {
	p := pairing{}
	for _, k := range kinships {
		families := p.single(old, k.family)
		delete(families, "")
		for family, members := range p.single(now, k.family) {
			p.joinEqual(families[family], members)
			p.joinAlike(families[family], members, k.least)
		}
	}
	for _, d := range old {
		delete(p, d)
	}
	return p
}

// single groups those of the declarations that have no partner yet.
func (p pairing) single(all []*declaration, by func(*declaration) string) map[string][]*declaration {
	groups := map[string][]*declaration{}
	for _, d := range all {
		if !p.has(d) {
			groups[by(d)] = append(groups[by(d)], d)
		}
	}
	return groups
}

func (p pairing) has(d *declaration) bool { return p[d] != nil }

func (p pairing) joinEqual(old, now []*declaration) {
	equal := p.single(old, func(d *declaration) string { return d.content })
	for _, d := range now {
		if rest := equal[d.content]; len(rest) > 0 {
			p[d], p[rest[0]], equal[d.content] = rest[0], d, rest[1:]
		}
	}
}

// joinAlike lets the most alike choose first.
func (p pairing) joinAlike(old, now []*declaration, least float64) {
	old, now = slices.DeleteFunc(old, p.has), slices.DeleteFunc(now, p.has)
	if len(old)*len(now) > maxCouples {
		return
	}
	type couple struct {
		old, now *declaration
		likeness float64
	}
	var couples []couple
	for _, d := range now {
		for _, o := range old {
			if like := likeness(o, d); like >= least {
				couples = append(couples, couple{o, d, like})
			}
		}
	}
	slices.SortStableFunc(couples, func(a, b couple) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range couples {
		if !p.has(c.old) && !p.has(c.now) {
			p[c.old], p[c.now] = c.now, c.old
		}
	}
}

// likeness is the share of their grams that two declarations have in common, from 0 to 1.
func likeness(a, b *declaration) float64 {
	common := 0
	for i, j := 0, 0; i < len(a.grams) && j < len(b.grams); {
		x, y := a.grams[i], b.grams[j]
		if x == y {
			common++
		}
		if x <= y {
			i++
		}
		if x >= y {
			j++
		}
	}
	return float64(2*common) / float64(max(len(a.grams)+len(b.grams), 1))
}
