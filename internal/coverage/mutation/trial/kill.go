package trial

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/switches"
)

// storeEvery is how many mutants a run that is killed can lose.
const storeEvery = 100

// tryMutants gives each mutant that lives to the suites that reach it, until one kills it.
func (r *runner) tryMutants(ctx context.Context, batch []*suite) error {
	pending := func(s *suite, m int) bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		return s.whole.reaches(m) && s.entry.Outcomes[r.Mutants[m].ID].Status == ""
	}
	mutants := slices.DeleteFunc(r.live(), func(m int) bool {
		return !slices.ContainsFunc(batch, func(s *suite) bool { return pending(s, m) })
	})

	r.tally = newTally(len(mutants))
	return r.each(ctx, len(mutants), func(ctx context.Context, w *worker, i int) error {
		defer r.count("trying mutants")
		for _, s := range batch {
			if !pending(s, mutants[i]) {
				continue
			}

			killed, err := r.try(ctx, w, s, mutants[i])
			if err != nil {
				return err
			}
			r.noteOutcome(s, mutants[i], killed, i%storeEvery == 0)
			if killed {
				break
			}
		}
		return nil
	})
}

func (r *runner) noteOutcome(s *suite, m int, killed, store bool) {
	o := outcome{Status: Killed}
	if !killed {
		o = s.survivor(m)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	s.entry.Outcomes[r.Mutants[m].ID] = o
	if store {
		s.store()
	}
}

// try reports whether a suite kills a mutant. Single tests are a short cut, which is given
// up once it has cost half as much as the tests take together.
func (r *runner) try(ctx context.Context, w *worker, s *suite, m int) (bool, error) {
	// Tests that do not reach the mutant run too, as one test can leave state for another.
	// Only the slow ones among them are left out.
	together := s.whole
	if !r.Thorough {
		together = s.without(func(_ int, part *selection) bool { return !r.canKill(part, m) })
	}

	var spent time.Duration
	singles := slices.DeleteFunc(r.likeliest(s, m), func(part *selection) bool {
		spent += part.took
		return spent > together.took/2
	})
	if killed, err := r.anyKills(ctx, w, s, singles, m); killed || err != nil {
		return killed, err
	}

	var out transcript
	a := together.attempt(m)
	a.flags, a.output = append(a.flags, "v=true"), &out
	if passed, _, err := r.execute(ctx, w, s, a); passed || err != nil {
		return false, err
	}
	return r.anyKills(ctx, w, s, r.witnesses(s, out.culprit, m), m)
}

// witnesses can confirm a failure of the tests together. The cheapest is the failed test
// alone, and the next is the suite up to it.
func (r *runner) witnesses(s *suite, culprit string, m int) []*selection {
	isCulprit := func(part *selection) bool { return strings.HasPrefix(culprit+"/", part.name+"/") }
	alone := slices.DeleteFunc(r.likeliest(s, m), func(part *selection) bool { return !isCulprit(part) })
	failed := slices.IndexFunc(s.parts, isCulprit)
	return slices.Compact(append(alone, s.without(func(i int, _ *selection) bool { return i > failed }), s.whole))
}

func (r *runner) anyKills(ctx context.Context, w *worker, s *suite, selections []*selection, m int) (bool, error) {
	for _, tests := range selections {
		if killed, err := r.kills(ctx, w, s, tests, m); killed || err != nil {
			return killed, err
		}
	}
	return false, nil
}

func (r *runner) canKill(part *selection, m int) bool {
	hit := part.hit(m)
	return hit.Count > 0 && r.differs(hit)
}

// runsOnce reports whether more tests reach a mutant alone than can have in the suite, as
// in init or behind a sync.Once. What one of them does alone then proves nothing.
func (s *suite) runsOnce(m int) bool {
	reaching := uint32(0)
	for _, part := range s.parts {
		if part.reaches(m) {
			reaching++
		}
	}
	return reaching > s.whole.hit(m).Count
}

// likeliest orders the tests that can kill a mutant alone. A good one is quick, has killed in
// the same function or is named after it, and reaches little else.
func (r *runner) likeliest(s *suite, m int) []*selection {
	if s.runsOnce(m) {
		return nil
	}
	symbol := r.Mutants[m].Symbol
	name := strings.ToLower(symbol[strings.LastIndexByte(symbol, '.')+1:])

	r.mu.Lock()
	defer r.mu.Unlock()
	var parts []*selection
	costs := map[*selection]float64{}
	for _, part := range s.parts {
		if !part.passes || !r.canKill(part, m) {
			continue
		}
		odds := 1 + 4*part.kills[symbol] + 2*strings.Count(strings.ToLower(part.name), name)
		parts, costs[part] = append(parts, part), part.took.Seconds()*math.Sqrt(float64(len(part.hits)))/float64(odds)
	}
	slices.SortStableFunc(parts, func(a, b *selection) int { return cmp.Compare(costs[a], costs[b]) })
	return parts
}

// kills reports whether some tests fail with a mutant, pass without it, and fail with it again.
func (r *runner) kills(ctx context.Context, w *worker, s *suite, tests *selection, m int) (bool, error) {
	if passed, _, err := r.execute(ctx, w, s, tests.attempt(m)); passed || err != nil {
		return false, err
	}
	took, err := r.control(ctx, w, s, tests)
	if err != nil {
		return false, err
	}

	// The control has shown how slow the machine is just now.
	a := tests.attempt(m)
	a.patience = (&selection{took: max(took, tests.took)}).patience()
	if passed, _, err := r.execute(ctx, w, s, a); passed || err != nil {
		return false, err
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if tests.kills == nil {
		tests.kills = map[string]int{}
	}
	tests.kills[r.Mutants[m].Symbol]++
	return true, nil
}

// control runs tests without a mutant. If their files have changed, a mutant may have
// damaged them, and they get a second chance in a fresh copy. Otherwise they are flaky.
func (r *runner) control(ctx context.Context, w *worker, s *suite, tests *selection) (time.Duration, error) {
	a := tests.attempt(switches.None)
	a.patience = max(a.patience, 10*time.Minute)
	if passed, took, err := r.execute(ctx, w, s, a); passed || err != nil {
		return took, err
	}

	damaged := w.isChanged()
	if err := r.reset(ctx, w); err != nil {
		return 0, err
	}
	var out transcript
	a.output = &out
	passed, took, err := r.execute(ctx, w, s, a)
	if passed && damaged || err != nil {
		return took, err
	}
	if passed {
		out.failing = []string{tests.top()}
	}
	return 0, conflictError{r.failure(s, &out, " at times"), "tests of " + s.ImportPath + " failed without a mutant beside others"}
}
