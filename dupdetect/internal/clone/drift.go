package clone

import (
	"cmp"
	"slices"

	"github.com/qualitygate/qualitygate/dupdetect/internal/outline"
)

// The search for drifted copies starts from anchors: short stretches of matching
// statements, taken in source order whatever their nesting. The code around an
// anchor is aligned with that around a few earlier ones, and a copy joins the
// group of the first that fits.
const (
	// anchorShare is how many anchors make up the smallest copy.
	anchorShare = 5
	// maxLeaders bounds the earlier places that one is aligned with. An anchor
	// that leads to more kinds of code than this is an idiom.
	maxLeaders = 8
)

type drift struct {
	*search
	gap int
	// failed has the pairs of units from which no copy grows.
	failed map[[2]span]bool
	groups []Group
	// byLeader has 1 + the index of the group whose copies were aligned with a span.
	byLeader map[span]int
}

func (s *search) drifted(gap int) []Group {
	d := &drift{search: s, gap: gap, failed: map[[2]span]bool{}, byLeader: map[span]int{}}
	for _, bucket := range buckets(s.eachFile(s.anchors)) {
		d.gather(bucket)
	}
	// Where nothing differs, the exact search has had its say.
	groups := slices.DeleteFunc(d.groups, func(g Group) bool { return len(g.Differences) == 0 })
	for i := range groups {
		g := &groups[i]
		slices.SortFunc(g.Copies, Copy.compare)
		g.Copies = slices.CompactFunc(g.Copies, Copy.overlaps)
		slices.SortFunc(g.Differences, Copy.compare)
		g.Differences = slices.Compact(g.Differences)
	}
	return groups
}

func (c Copy) compare(d Copy) int {
	return cmp.Or(cmp.Compare(c.File, d.File), cmp.Compare(c.Pos, d.Pos), cmp.Compare(c.End, d.End))
}

func (c Copy) overlaps(d Copy) bool { return c.File == d.File && max(c.Pos, d.Pos) < min(c.End, d.End) }

// anchors lists a file's anchors by their first units. Those in source are filed
// twice: by shape for other source, and with their literals for tests.
func (s *search) anchors(file int32) []keyed {
	var anchors []keyed
	f := &s.files[file]
	for first := range int32(len(f.Units)) {
		var d outline.Digest
		for u := first; int(u) < len(f.Units) && !s.notes[file][u].periodic; u++ {
			if d = d.Add(f.Units[u].Own); int(d.Tokens)*anchorShare < s.tokens {
				continue
			}
			at := span{file, first, first}
			if !f.Test {
				anchors = append(anchors, keyed{d.Shape, at})
			}
			anchors = append(anchors, keyed{d.Shape.Add(d.Literals), at})
			break
		}
	}
	return anchors
}

// gather joins each of a set of equal anchors to an earlier one, or lets it lead.
func (d *drift) gather(anchors []span) {
	var leaders []span
	for _, anchor := range anchors {
		switch {
		case d.notes[anchor.file][anchor.first].aligned:
			if len(leaders) < maxLeaders {
				leaders = append(leaders, anchor)
			}
		case !slices.ContainsFunc(leaders, func(leader span) bool { return d.join(leader, anchor) }):
			leaders = append(leaders[max(len(leaders)-maxLeaders+1, 0):], anchor)
		}
	}
}

// join aligns the code around two anchors, from the outermost statements that
// hold them inwards, until it finds a copy.
func (d *drift) join(left, right span) bool {
	var levels [][2]span
	for left.first != none && right.first != none && !d.overlap(left, right) {
		levels = append(levels, [2]span{left, right})
		left, right = d.parent(left), d.parent(right)
	}
	for _, level := range slices.Backward(levels) {
		if !d.failed[level] && d.align(level[0], level[1]) {
			return true
		}
		d.failed[level] = true
	}
	return false
}

func (d *drift) parent(unit span) span {
	parent := d.files[unit.file].Units[unit.first].Parent
	return span{unit.file, parent, parent}
}

// align grows two units into a copy, if it can, and records that.
func (d *drift) align(left, right span) bool {
	a := &alignment{
		files: [2]*File{&d.files[left.file], &d.files[right.file]}, gap: d.gap,
		ceiling: right.first, taken: [2]map[int32]int32{{}, {}},
	}
	first := pair{left.first, right.first}
	if !a.match(first) {
		return false
	}
	last := first
	// Declarations that follow each other are no more alike for that.
	if a.unit(0, first).Parent != none && a.unit(1, first).Parent != none {
		last = a.extend(first, next)
		a.floor = a.unit(0, last).After
		first = a.extend(first, prev)
	}
	left, right = span{left.file, first[0], last[0]}, span{right.file, first[1], last[1]}
	// A copy is at least two parts match to one part difference.
	size := max(d.copyOf(left).Tokens, d.copyOf(right).Tokens)
	if a.tokens < d.tokens || 3*a.tokens < 2*size || d.isTable(left, a.sameLiterals()) {
		d.refuse(a, left.file, right.file)
		return false
	}
	d.record(a, left, right)
	return true
}

// refuse notes that the pairs of an alignment would each grow into it again.
func (d *drift) refuse(a *alignment, left, right int32) {
	parent := a.unit(0, a.matched[0]).Parent
	for _, p := range a.matched {
		if a.unit(0, p).Parent == parent {
			d.failed[[2]span{{left, p[0], p[0]}, {right, p[1], p[1]}}] = true
		}
	}
}

func (d *drift) record(a *alignment, left, right span) {
	if d.byLeader[left] == 0 {
		d.groups = append(d.groups, d.group(d.runs([]span{left})))
		d.byLeader[left] = len(d.groups)
	}
	g, c := &d.groups[d.byLeader[left]-1], d.copyOf(right)
	g.Copies, g.Tokens, g.size = append(g.Copies, c), min(g.Tokens, a.tokens), max(g.size, c.Tokens)
	// The least of the copies' hashes does not depend on which of them led.
	g.Content = min(g.Content, d.group(d.runs([]span{right})).Content)
	for _, diff := range a.differences {
		file := [2]int32{left.file, right.file}[diff.side]
		place := d.copyOf(span{file, diff.first, diff.last})
		if diff.head {
			place.End = place.Pos
		}
		g.Differences = append(g.Differences, place)
	}
	for u := right.first; u < a.files[1].Units[right.last].After; u++ {
		d.notes[right.file][u].aligned = true
	}
}
