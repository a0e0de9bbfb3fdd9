package baseline_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
)

func randomEntries(r *rand.Rand) []baseline.Entry {
	entries := make([]baseline.Entry, r.IntN(6))
	for i := range entries {
		entries[i] = baseline.Entry{Key: baseline.Key{Symbol: []string{"F", "init"}[r.IntN(2)]}, Score: r.IntN(4), Note: []string{"a", "b"}[r.IntN(2)]}
	}
	return entries
}

// mostAccepted tries every way to give each entry of now an old one of its own.
func mostAccepted(now, old []baseline.Entry) int {
	if len(now) == 0 {
		return 0
	}
	best := mostAccepted(now[1:], old)
	for j, o := range old {
		if o.Key == now[0].Key && now[0].Score <= o.Score {
			best = max(best, 1+mostAccepted(now[1:], slices.Delete(slices.Clone(old), j, j+1)))
		}
	}
	return best
}

func accepts(old, now []baseline.Entry) bool { return mostAccepted(now, old) == len(now) }

func TestEntriesAcceptOneForOneUpToTheirScores(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		now, old := randomEntries(r), randomEntries(r)
		if got, want := len(baseline.NewOrWorse(now, old)), len(now)-mostAccepted(now, old); got != want {
			t.Fatalf("%d of %v are not accepted by %v, want %d", got, now, old, want)
		}
		if union := baseline.Union(now, old); !accepts(union, now) || !accepts(union, old) || len(baseline.Union(now, now)) != len(now) {
			t.Fatalf("the union of %v and %v is %v", now, old, union)
		}
	}
}

func TestPruningNeverLoosensAndFailsNothingMore(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	checked := func(k baseline.Key) bool { return k.Symbol == "F" }
	unchecked := func(entries []baseline.Entry) []string {
		return unordered(slices.DeleteFunc(slices.Clone(entries), func(e baseline.Entry) bool { return checked(e.Key) }))
	}
	for range 3000 {
		now, old := randomEntries(r), randomEntries(r)
		kept := baseline.Prune(now, old, checked).Kept
		again := baseline.Prune(now, kept, checked)
		switch {
		case !accepts(old, kept):
			t.Fatalf("with %v, %v is loosened to %v", now, old, kept)
		case mostAccepted(now, kept) != mostAccepted(now, old):
			t.Fatalf("%v accepts less of %v than %v did", kept, now, old)
		case !slices.Equal(unchecked(kept), unchecked(old)):
			t.Fatalf("what was not checked goes from %v to %v", old, kept)
		case len(again.Fixed)+len(again.Lowered) > 0:
			t.Fatalf("with %v, %v still has the stale entries %v", now, kept, again)
		}
	}
}
