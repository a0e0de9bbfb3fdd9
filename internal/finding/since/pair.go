package since

import (
	"cmp"
	"slices"
)

// A criterion is one way to recognise an old declaration.
type criterion struct {
	// group is equal for declarations that may pair, and "" for one that may not.
	group func(*declaration) string
	// least is the similarity that they need.
	least float64
}

// criteria are ordered from sure to likely. The less that names say, the more
// the content must.
var criteria = []criterion{
	{func(d *declaration) string { return d.file + "\x00" + d.symbol }, 0},
	{func(d *declaration) string { return d.dir + "\x00" + d.symbol }, 0},
	{func(d *declaration) string { return d.symbol }, 0.5},
	{func(d *declaration) string { return d.dir }, 0.75},
	{distinctContent, 1},
}

// distinctContent gives the content of a declaration that is too large to be like another by chance.
func distinctContent(d *declaration) string {
	const tokens = 20
	if len(d.grams) < tokens {
		return ""
	}
	return d.content
}

// maxCandidates bounds the search for what was edited as well as renamed, which
// compares each with each. What it gives up on counts as new.
const maxCandidates = 1_000_000

// A pairing holds the declarations, old and new, that have found a partner.
type pairing map[*declaration]*declaration

// pair gives the old declaration that each of now was, if any.
func pair(old, now []*declaration) map[*declaration]*declaration {
	p := pairing{}
	for _, k := range criteria {
		groups := p.unpaired(old, k.group)
		delete(groups, "")
		for group, members := range p.unpaired(now, k.group) {
			p.joinEqual(groups[group], members)
			p.joinSimilar(groups[group], members, k.least)
		}
	}
	for _, d := range old {
		delete(p, d)
	}
	return p
}

// unpaired groups those of the declarations that have no partner yet.
func (p pairing) unpaired(all []*declaration, by func(*declaration) string) map[string][]*declaration {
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
	equal := p.unpaired(old, func(d *declaration) string { return d.content })
	for _, d := range now {
		if rest := equal[d.content]; len(rest) > 0 {
			p[d], p[rest[0]], equal[d.content] = rest[0], d, rest[1:]
		}
	}
}

// joinSimilar lets the most similar choose first.
func (p pairing) joinSimilar(old, now []*declaration, least float64) {
	old, now = slices.DeleteFunc(old, p.has), slices.DeleteFunc(now, p.has)
	if len(old)*len(now) > maxCandidates {
		return
	}

	type candidate struct {
		old, now   *declaration
		similarity float64
	}
	var candidates []candidate
	for _, d := range now {
		for _, o := range old {
			if score := similarity(o, d); score >= least {
				candidates = append(candidates, candidate{o, d, score})
			}
		}
	}

	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.similarity, a.similarity) })
	for _, c := range candidates {
		if !p.has(c.old) && !p.has(c.now) {
			p[c.old], p[c.now] = c.now, c.old
		}
	}
}

// similarity is the share of their grams that two declarations have in common, from 0 to 1.
func similarity(a, b *declaration) float64 {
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
