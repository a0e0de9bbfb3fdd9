package clone

import (
	"slices"

	"github.com/qualitygate/qualitygate/dupdetect/internal/outline"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// The search for exact copies starts from windows: for each unit, the shortest
// run from there that has enough tokens. Windows that match are grown together,
// a unit at a time, and the set splits where they part. No two copies are ever
// compared with each other, so a thousand copies cost a thousand times one.

// A run is a span with its content.
type run struct {
	span
	outline.Digest
	// naming says, for each use of a local, how far back in the run the same
	// local was used. It is equal just when one renaming maps a run to another.
	naming outline.Hash
	// unclaimed is the first unit whose window the run has not yet covered.
	unclaimed int32
}

func (s *search) exact() []Group {
	var groups []Group
	for _, bucket := range buckets(s.eachFile(s.windows)) {
		if s.claimed(bucket) {
			continue
		}
		for _, seeds := range s.classes(s.runs(bucket)) {
			seeds = s.apart(seeds, s.markPeriodic)
			if len(seeds) > 1 && !s.claimed(spans(seeds)) {
				groups = s.grow(groups, s.rewind(seeds))
			}
		}
	}
	return groups
}

func (s *search) eachFile(list func(file int32) []keyed) [][]keyed {
	indexes := make([]int32, len(s.files))
	for i := range indexes {
		indexes[i] = int32(i)
	}
	return parallel.Map(indexes, list)
}

// windows lists the windows of a file by shape.
func (s *search) windows(file int32) []keyed {
	var windows []keyed
	units := s.files[file].Units
	for first := range int32(len(units)) {
		var shape outline.Hash
		last := first
		for tokens := 0; last != none; last = units[last].Next {
			shape = shape.Add(units[last].Whole.Shape)
			if tokens += int(units[last].Whole.Tokens); tokens >= s.tokens {
				windows = append(windows, keyed{shape, span{file, first, last}})
				break
			}
		}
		s.notes[file][first].windowEnd = last
	}
	return windows
}

func (s *search) runs(spans []span) []run {
	runs := make([]run, len(spans))
	for i, want := range spans {
		r := &runs[i]
		r.span, r.unclaimed = want, want.first
		for s.take(r, want.first); r.last != want.last; {
			s.take(r, s.files[r.file].Units[r.last].Next)
		}
	}
	return runs
}

func spans(runs []run) []span {
	spans := make([]span, len(runs))
	for i, r := range runs {
		spans[i] = r.span
	}
	return spans
}

// take adds a unit to the end of a run.
func (s *search) take(r *run, unit int32) {
	f := &s.files[r.file]
	u, start := &f.Units[unit], f.Units[r.first].FirstUse
	r.last, r.Digest = unit, r.Add(u.Whole)
	for i := u.FirstUse; i < u.AfterUse; i++ {
		distance := int32(0)
		if previous := f.Uses[i].Previous; previous >= start {
			distance = i - previous
		}
		r.naming = r.naming.Add(outline.Hash(distance))
	}
}

func (r run) loose() outline.Hash  { return r.Shape.Add(r.naming) }
func (r run) strict() outline.Hash { return r.loose().Add(r.Literals) }

// classes splits runs into the sets, of two or more, that are copies of each
// other. A run in a test joins runs in source only if one has its literals.
func (s *search) classes(runs []run) [][]run {
	if len(runs) < 2 {
		return nil
	}
	if !slices.ContainsFunc(runs, func(r run) bool { return r.strict() != runs[0].strict() }) {
		return [][]run{runs}
	}
	inSource := map[outline.Hash]bool{}
	for _, r := range runs {
		if !s.files[r.file].Test {
			inSource[r.strict()] = true
		}
	}
	var classes [][]run
	index := map[outline.Hash]int{}
	for _, r := range runs {
		key := r.strict()
		if inSource[key] {
			key = r.loose()
		}
		if index[key] == 0 {
			classes = append(classes, nil)
			index[key] = len(classes)
		}
		classes[index[key]-1] = append(classes[index[key]-1], r)
	}
	return slices.DeleteFunc(classes, func(c []run) bool { return len(c) < 2 })
}

// apart keeps the runs that overlap no other, and hands the rest to dropped.
func (s *search) apart(runs []run, dropped func(span)) []run {
	kept := make([]run, 0, len(runs))
	for i, r := range runs {
		if i > 0 && s.overlap(runs[i-1].span, r.span) || i+1 < len(runs) && s.overlap(r.span, runs[i+1].span) {
			dropped(r.span)
		} else {
			kept = append(kept, r)
		}
	}
	return kept
}

func (s *search) markPeriodic(r span) {
	for i := r.first; i < s.files[r.file].Units[r.last].After; i++ {
		s.notes[r.file][i].periodic = true
	}
}

// rewind moves the start of all the runs back as far as they stay copies. Few
// need it, since windows are taken in order: those that follow a periodic run
// or a change of naming.
func (s *search) rewind(runs []run) []run {
	// Naming has to be hashed anew for each start, so the steps double and then halve.
	for step, rising := 1, true; step > 0; {
		if longer := s.back(runs, step); longer != nil {
			runs = longer
		} else {
			rising = false
		}
		if rising {
			step *= 2
		} else {
			step /= 2
		}
	}
	return runs
}

// back gives the runs with so many more units at their start, or nil if those
// are not all copies.
func (s *search) back(runs []run, steps int) []run {
	longer := spans(runs)
	for i := range longer {
		r := &longer[i]
		for range steps {
			if r.first = s.files[r.file].Units[r.first].Prev; r.first == none {
				return nil
			}
		}
		if i > 0 && s.overlap(longer[i-1], *r) {
			return nil
		}
	}
	if classes := s.classes(s.runs(longer)); len(classes) == 1 && len(classes[0]) == len(runs) {
		return classes[0]
	}
	return nil
}

// grow extends copies, and adds a group wherever some of them end.
func (s *search) grow(groups []Group, seeds []run) []Group {
	for pending := [][]run{seeds}; len(pending) > 0; {
		runs := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		s.claim(runs)
		ends := true
		for _, class := range s.classes(s.forward(runs)) {
			if class = s.apart(class, func(span) {}); len(class) > 1 {
				pending = append(pending, class)
				ends = len(class) < len(runs) // one with all is the only one
			}
		}
		if ends && !s.isTable(runs[0].span, sameLiterals(runs)) {
			groups = append(groups, s.group(runs))
		}
	}
	return groups
}

// sameLiterals reports whether any two runs have the same literals.
func sameLiterals(runs []run) bool {
	seen := map[outline.Hash]bool{}
	for _, r := range runs {
		seen[r.Literals] = true
	}
	return len(seen) < len(runs)
}

// forward gives the runs that can take one more unit, with that unit.
func (s *search) forward(runs []run) []run {
	longer := make([]run, 0, len(runs))
	for _, r := range runs {
		if next := s.files[r.file].Units[r.last].Next; next != none {
			s.take(&r, next)
			longer = append(longer, r)
		}
	}
	return longer
}

// claim marks the windows that lie inside the copies, which would only grow
// into the same group again.
func (s *search) claim(runs []run) {
	base := s.claims
	for i := range runs {
		r := &runs[i]
		notes, units := s.notes[r.file], s.files[r.file].Units
		for s.claims = base; r.unclaimed != none; r.unclaimed = units[r.unclaimed].Next {
			if end := notes[r.unclaimed].windowEnd; end == none || end > r.last {
				break
			}
			s.claims++
			notes[r.unclaimed].claim = s.claims
		}
	}
}

func (s *search) claimed(windows []span) bool {
	claim := s.notes[windows[0].file][windows[0].first].claim
	return claim != 0 && !slices.ContainsFunc(windows, func(w span) bool { return s.notes[w.file][w.first].claim != claim })
}

func (s *search) group(runs []run) Group {
	g := Group{Content: runs[0].strict(), Tokens: int(runs[0].Tokens), size: int(runs[0].Tokens)}
	for _, r := range runs {
		g.Copies = append(g.Copies, s.copyOf(r.span))
		if !s.files[r.file].Test {
			g.Content = r.loose()
		}
	}
	return g
}
