package trial

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/switches"
)

// findIdle lists the tests that reach mutants and kill none. A mutant's trial ends at its
// first kill, so a test that has none yet is given mutants until it has one.
func (r *runner) findIdle(ctx context.Context, batch []*suite) error {
	for _, s := range batch {
		byTest := map[string][]*selection{}
		for _, part := range s.parts {
			byTest[part.top()] = append(byTest[part.top()], part)
		}
		maps.DeleteFunc(byTest, func(_ string, parts []*selection) bool {
			return slices.ContainsFunc(parts, func(part *selection) bool { return part.kills != nil || !part.passes })
		})

		names := slices.Sorted(maps.Keys(byTest))
		r.tally = newTally(len(names))
		err := r.each(ctx, len(names), func(ctx context.Context, w *worker, i int) error {
			defer r.count("looking for tests that kill nothing")
			idle, err := r.isIdle(ctx, w, s, byTest[names[i]])
			if !idle {
				names[i] = ""
			}
			return err
		})
		if err != nil {
			return err
		}
		s.entry.Idle, s.entry.Searched = slices.DeleteFunc(names, func(name string) bool { return name == "" }), true
	}
	return nil
}

func (r *runner) isIdle(ctx context.Context, w *worker, s *suite, parts []*selection) (bool, error) {
	reached := 0
	for _, part := range parts {
		// What runs without any test is not the test's own reach.
		own := slices.DeleteFunc(slices.Clone(part.hits), func(hit switches.Hit) bool { return hit.Count <= s.setup.hit(int(hit.Mutant)).Count })
		reached += len(own)

		// The code that the suite runs least is most likely what the test is about.
		slices.SortStableFunc(own, func(a, b switches.Hit) int {
			return cmp.Compare(s.whole.hit(int(a.Mutant)).Count, s.whole.hit(int(b.Mutant)).Count)
		})
		for _, hit := range own {
			if !r.differs(hit) || s.entry.Outcomes[r.Mutants[hit.Mutant].ID].Status == Survived {
				continue
			}
			if killed, err := r.kills(ctx, w, s, part, int(hit.Mutant)); killed || err != nil {
				return false, err
			}
		}
	}
	return reached > 0, nil
}
