package measure

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/instrument"
	"github.com/qualitygate/qualitygate/internal/coverage/reuse"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// Reuse says how earlier results are reused.
type Reuse struct {
	// Always picks the packages whose tests run whatever has changed.
	Always func(*source.Package) bool
	// Selection tells this choice of packages from others, which have other probes.
	Selection string
	// Outputs are the files that the run writes.
	Outputs []string
	// Explain prints why each package runs.
	Explain bool
}

// An entry is a suite that has passed, as the cache has it.
type entry struct {
	Dependencies *reuse.Dependencies
	Tested       bool
	Seconds      float64
	Hits         storedHits
	// Tests is nil unless each test has run alone.
	Tests map[string]storedHits
	// Shared is set if Hits has some that any of several suites may have caused.
	Shared *sharedRun
}

// A sharedRun is some suites that can only be reused together.
type sharedRun struct {
	ID       string
	Packages []string
}

// recall takes from the cache the suites that need not run. It gives nil if results
// are not to be kept.
func (r *runner) recall(ctx context.Context, p *source.Project, suites []*suite) (*reuse.Tree, error) {
	if r.Reuse == nil {
		return nil, nil
	}
	obstacle := reuse.Obstacle(r.build, r.Flags)
	if r.scope.NoCache {
		obstacle = "--no-cache is set"
	}
	if obstacle != "" {
		r.explainRuns(suites, slices.Repeat([]string{obstacle}, len(suites)))
		return nil, nil
	}

	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	opts := reuse.Options{Store: store, Flags: r.Flags, Purpose: "coverage " + r.Reuse.Selection, Outputs: r.Reuse.Outputs, Probed: true}
	tree, err := reuse.Open(ctx, r.scope, p, opts)
	if err != nil {
		return nil, err
	}

	reasons := parallel.Map(suites, func(s *suite) string { return r.compare(tree, s) })
	keepTogether(suites, reasons)
	parallel.Each(suites, r.restore)
	r.explainRuns(suites, reasons)
	return tree, nil
}

// compare marks a suite as reused, or says why it must run.
func (r *runner) compare(tree *reuse.Tree, s *suite) string {
	if r.Reuse.Always(s.Package) {
		return "coverage.always names it, or its config has no reuse"
	}
	if text, _ := tree.Store.Get(tree.Key(s.Package)); json.Unmarshal(text, &s.entry) != nil || s.entry == nil {
		return "no passing run is kept for these flags, modules and toolchain"
	}
	if r.PerTest && s.entry.Tested && s.entry.Tests == nil {
		return "its tests have not run alone"
	}

	change := tree.Compare(s.entry.Dependencies)
	if change.Now != nil {
		s.entry.Dependencies, s.dirty = change.Now, true
	}
	s.reused, s.rebuild = change.Reason == "", change.Rebuild
	s.passed = !s.rebuild
	return change.Reason
}

// keepTogether has a suite run again if one must with which it shares hits.
func keepTogether(suites []*suite, reasons []string) {
	reusable := map[string]int{}
	for _, s := range suites {
		if s.reused && s.entry.Shared != nil {
			reusable[s.entry.Shared.ID]++
		}
	}
	for i, s := range suites {
		if s.reused && s.entry.Shared != nil && reusable[s.entry.Shared.ID] < len(s.entry.Shared.Packages) {
			s.reused, reasons[i] = false, "the hits of its programs cannot be told from those of another package that runs"
		}
	}
}

// restore gives a reused suite the outcome in its entry.
func (r *runner) restore(s *suite) {
	if !s.reused {
		return
	}
	s.tested, s.seconds, s.hits = s.entry.Tested, s.entry.Seconds, r.decode(s.entry.Hits)
	if r.PerTest {
		s.tests = map[string]instrument.Hits{}
		for name, hits := range s.entry.Tests {
			s.tests[name] = r.decode(hits)
		}
	}
}

func (r *runner) explainRuns(suites []*suite, reasons []string) {
	for i, s := range suites {
		if r.Reuse.Explain && !s.reused && HasTests(s.Package) {
			fmt.Fprintf(r.Progress.Above(r.Output), "run %s: %s\n", s.ImportPath, reasons[i])
		}
	}
}

// record gives the suites that have run a new entry, or none if they cannot be reused.
func (r *runner) record(tree *reuse.Tree, suites []*suite) {
	if tree == nil {
		return
	}
	ran := slices.DeleteFunc(slices.Clone(suites), func(s *suite) bool { return s.reused })
	parallel.Each(ran, func(s *suite) { s.entry, s.dirty = r.newEntry(tree, s), true })

	// Stray hits come from a suite that starts programs, or one of which that is unknown.
	owners := slices.DeleteFunc(slices.Clone(ran), func(s *suite) bool {
		return !s.tested || !s.stray.Loaded || s.entry != nil && !s.entry.Dependencies.StartsPrograms()
	})
	shared := &sharedRun{ID: rand.Text()}
	for _, s := range owners {
		shared.Packages = append(shared.Packages, s.ImportPath)
		if s.entry != nil {
			s.hits.Add(s.stray)
			s.entry.Hits, s.entry.Shared = r.encode(s.hits), shared
		}
	}

	// If no suite explains them, none can stand for what this run has covered.
	for _, s := range ran {
		if s.stray.Loaded && len(owners) == 0 {
			s.entry = nil
		}
	}
}

func (r *runner) newEntry(tree *reuse.Tree, s *suite) *entry {
	e := &entry{Tested: s.tested, Seconds: s.seconds, Hits: r.encode(s.hits)}
	var all instrument.Hits
	all.Add(s.hits)
	if r.PerTest {
		e.Tests = map[string]storedHits{}
	}
	for name, hits := range s.tests {
		e.Tests[name] = r.encode(hits)
		all.Add(hits)
	}

	seen := reuse.Observation{Entered: r.encode(all).entered()}
	if s.tested {
		seen.Log = r.logOf(s)
	}
	if e.Dependencies = tree.Record(s.Package, seen); e.Dependencies == nil {
		return nil
	}
	return e
}

// remember stores the entries that have changed. A suite that has failed loses its
// entry, so that it runs until it passes.
func remember(tree *reuse.Tree, suites []*suite) {
	for _, s := range suites {
		if !s.dirty {
			continue
		}
		if !s.passed {
			s.entry = nil
		}
		text, _ := json.Marshal(s.entry) // text and numbers always encode
		tree.Store.Put(tree.Key(s.Package), text)
	}
}
