package complexity

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"sort"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A score is the sum of its increments.
type score struct {
	total      int
	increments []increment
}

// An increment is worth one point, and one more for each level of nesting.
type increment struct {
	pos     token.Pos
	what    string
	nesting int
}

func (s *score) add(pos token.Pos, what string, nesting int) {
	s.total += 1 + nesting
	s.increments = append(s.increments, increment{pos, what, nesting})
}

// A breakdown is a score's increments in source order, with running sums.
type breakdown struct {
	increments []increment
	// before has the sums before each increment, and then those of all.
	before []sums
}

type sums struct {
	points int
	// nested counts the increments that pay for their nesting.
	nested int
}

func (s score) breakdown() breakdown {
	b := breakdown{slices.Clone(s.increments), []sums{{}}}
	slices.SortStableFunc(b.increments, func(x, y increment) int { return cmp.Compare(x.pos, y.pos) })
	for i, inc := range b.increments {
		b.before = append(b.before, sums{b.before[i].points + 1 + inc.nesting, b.before[i].nested + min(inc.nesting, 1)})
	}
	return b
}

func (b breakdown) total() int { return b.before[len(b.increments)].points }

// between sums the increments from start up to end.
func (b breakdown) between(start, end token.Pos) sums {
	upTo := func(pos token.Pos) sums {
		return b.before[sort.Search(len(b.increments), func(i int) bool { return b.increments[i].pos >= pos })]
	}
	from, to := upTo(start), upTo(end)
	return sums{to.points - from.points, to.nested - from.nested}
}

func (b breakdown) related(fn function) []finding.Related {
	related := make([]finding.Related, len(b.increments))
	for i, inc := range b.increments {
		message := fmt.Sprintf("+%d %s", 1+inc.nesting, inc.what)
		switch {
		case inc.nesting == 1:
			message += ", nested once"
		case inc.nesting > 1:
			message += fmt.Sprintf(", nested %d deep", inc.nesting)
		}
		related[i] = finding.Related{Place: fn.file.At(inc.pos), Message: message}
	}
	return related
}
