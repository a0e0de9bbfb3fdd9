package trial

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/switches"
)

// A selection is a test, a subtest or a whole suite, and how it ran without a mutant.
type selection struct {
	// name is "" for the whole suite, less what the pattern skip matches.
	name, skip string
	passes     bool
	// took is for a process of its own. inSuite is what the testing package has printed.
	took, inSuite time.Duration
	hits          []switches.Hit
	// busiest is the highest count of hits.
	busiest uint32
	// kills counts the mutants that it has killed, by their function.
	kills map[string]int
}

func (s *selection) setHits(hits []switches.Hit) {
	s.hits = hits
	for _, hit := range hits {
		s.busiest = max(s.busiest, hit.Count)
	}
}

// hit gives the zero Hit for a mutant that was not reached.
func (s *selection) hit(m int) switches.Hit {
	i, found := slices.BinarySearchFunc(s.hits, m, func(hit switches.Hit, m int) int { return int(hit.Mutant) - m })
	if !found {
		return switches.Hit{}
	}
	return s.hits[i]
}

func (s *selection) reaches(m int) bool { return s.hit(m).Count > 0 }

func (s *selection) top() string {
	top, _, _ := strings.Cut(s.name, "/")
	return top
}

// patience is the backstop for a mutant that blocks. One that loops runs out of hits first.
func (s *selection) patience() time.Duration { return 10*time.Second + 10*s.took }

// attempt has no timeout of the testing package's, whose timer would hide a deadlock from the runtime.
func (s *selection) attempt(on int) attempt {
	a := attempt{flags: []string{"failfast=true", "timeout=0"}, on: on, patience: s.patience()}
	if on != switches.None {
		a.maxHits = uint32(min(100*uint64(s.busiest)+1e6, math.MaxUint32))
	}
	if s.name != "" {
		a.flags = append(a.flags, "run="+s.pattern())
	}
	if s.skip != "" {
		a.flags = append(a.flags, "skip="+s.skip)
	}
	return a
}

func (s *selection) pattern() string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(s.name), "/", "$/^") + "$"
}

// without gives the suite less those of its slow parts that are not needed. If a part fails
// alone, the tests need each other, and none is left out.
func (s *suite) without(needless func(int, *selection) bool) *selection {
	var skipped []string
	took := s.setup.took
	for i, part := range s.parts {
		if !part.passes {
			return s.whole
		}
		if part.took > 100*time.Millisecond+10*s.setup.took && needless(i, part) {
			skipped = append(skipped, part.pattern())
		} else {
			took += part.inSuite + part.took/50 // the testing package rounds to 10 ms
		}
	}

	if skipped == nil {
		return s.whole
	}
	skip := strings.TrimSuffix(strings.Join(skipped[:min(len(skipped), maxSkipped)], "|")+"|"+s.binary.Flag("skip"), "|")
	return &selection{skip: skip, took: min(took, s.whole.took), busiest: s.whole.busiest}
}

// maxSkipped leaves room in the shortest command line, which is that of Windows.
const maxSkipped = 200

// A testResult is a test that has passed, with its subtests.
type testResult struct {
	name     string
	took     time.Duration
	subtests []*testResult
}

// total takes in parallel subtests, which run after their parent's time has ended.
func (t *testResult) total() time.Duration { return max(t.took, t.inSubtests()) }

func (t *testResult) inSubtests() (sum time.Duration) {
	for _, sub := range t.subtests {
		sum += sub.total()
	}
	return sum
}

// worthSplitting reports whether most of a test's time goes into subtests that each take
// far longer than the start of a process.
func (t *testResult) worthSplitting() bool {
	return t.inSubtests() >= max(t.took/2, time.Duration(len(t.subtests))*50*time.Millisecond)
}

// split gives the selections to run alone. Down to depth, the user's -run has picked
// subtests, so their parents must not run whole.
func split(tests []*testResult, depth int) []*selection {
	var parts []*selection
	for _, t := range tests {
		if t.subtests != nil && (depth > 0 || t.worthSplitting()) {
			parts = append(parts, split(t.subtests, depth-1)...)
		} else {
			parts = append(parts, &selection{name: t.name, inSuite: t.total()})
		}
	}
	return parts
}
