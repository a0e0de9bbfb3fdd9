package trial

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/switches"
	"github.com/qualitygate/qualitygate/internal/coverage/reuse"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// survey runs the suites without a mutant, to learn what each test reaches.
func (r *runner) survey(ctx context.Context, batch []*suite) error {
	r.Progress.Set("running the tests of %s without a mutant", spelling.Count(len(batch), "package"))
	if err := r.board.Set(r.board.Slot.Dir, switches.None, 0); err != nil {
		return err
	}
	err := r.each(ctx, len(batch), func(ctx context.Context, w *worker, i int) error { return r.runWhole(ctx, w, batch[i]) })
	if err != nil {
		return err
	}
	if r.jobs > 1 && r.board.Read(r.board.Slot.Dir) != nil {
		return conflictError{errors.New("stray hits"), "a test starts a program without its environment"}
	}

	live := r.live()
	var suites []*suite
	var parts []*selection
	for _, s := range batch {
		if !slices.ContainsFunc(live, s.whole.reaches) && (!r.FindIdle || s.whole.hits == nil) {
			s.parts = nil
			continue
		}
		for _, part := range append(s.parts, s.setup) {
			suites, parts = append(suites, s), append(parts, part)
		}
	}

	r.tally = newTally(len(parts))
	err = r.each(ctx, len(parts), func(ctx context.Context, w *worker, i int) error {
		defer r.count("running each test alone")
		return r.runAlone(ctx, w, suites[i], parts[i])
	})
	if err != nil {
		return err
	}

	for _, s := range batch {
		r.noteReach(s)
	}
	return nil
}

// runWhole runs a suite as go test would. That also lists its tests, and logs what they read.
func (r *runner) runWhole(ctx context.Context, w *worker, s *suite) error {
	log := filepath.Join(w.dir, "log")
	var out transcript
	passed, took, err := r.execute(ctx, w, s, attempt{flags: []string{"v=true", "testlogfile=" + log}, on: switches.None, output: &out})
	if err != nil {
		return err
	}
	if !passed {
		return r.failure(s, &out, "")
	}

	s.whole, s.setup = &selection{took: took, passes: true}, &selection{name: "none"}
	s.whole.setHits(r.board.Read(r.controls(w)))
	s.parts = split(out.results(), strings.Count(s.binary.Flag("run"), "/"))
	if s.tree == nil || s.entry.Dependencies != nil {
		return nil
	}

	// The log is about the copy. What the tests made in the sandbox is gone after the run.
	text, _ := os.ReadFile(log) // without one, the tests depend on the whole module
	text = bytes.ReplaceAll(text, []byte(w.place(w.top)), []byte(w.top))
	text = bytes.ReplaceAll(text, []byte(w.sandbox.Dir), []byte(filepath.Join(os.TempDir(), "qualitygate-gone", "sandbox")))
	if err := os.WriteFile(log, text, 0o666); err != nil {
		return err
	}
	s.entry.Dependencies = s.tree.Record(s.Package, reuse.Observation{Log: log})
	return nil
}

// failure is the error for tests that fail without a mutant.
func (r *runner) failure(s *suite, out *transcript, how string) error {
	names := cmp.Or(strings.Join(out.failed(), ", "), "a test")
	return fmt.Errorf("%s in %s fails without a mutant%s, so the tests can prove nothing:\n%s",
		names, s.ImportPath, how, r.board.OriginalNames().Replace(out.ending()))
}

// runAlone lets a test fail, as it does if it needs another before it. Only the whole suite then has it.
func (r *runner) runAlone(ctx context.Context, w *worker, s *suite, part *selection) (err error) {
	a := part.attempt(switches.None)
	a.patience = s.whole.patience()
	part.passes, part.took, err = r.execute(ctx, w, s, a)
	part.setHits(r.board.Read(r.controls(w)))
	return err
}

// noteReach gives each mutant that the suite reaches an outcome. One that would never
// have given another value survives without a run.
func (r *runner) noteReach(s *suite) {
	if s.entry.Outcomes == nil {
		s.entry.Outcomes = map[string]outcome{}
	}
	s.entry.Digests, s.entry.Searched = maps.Clone(r.digests), false

	for _, hit := range s.whole.hits {
		m := r.Mutants[hit.Mutant]
		switch {
		case s.entry.Outcomes[m.ID].Status != "":
		case r.differs(hit) || s.parts == nil:
			s.entry.Outcomes[m.ID] = outcome{}
		default:
			s.entry.Outcomes[m.ID] = s.survivor(int(hit.Mutant))
		}
	}
}

func (r *runner) differs(hit switches.Hit) bool { return hit.Differs || !r.Mutants[hit.Mutant].Watched }

func (s *suite) survivor(m int) outcome {
	var tests []string
	for _, part := range s.parts {
		if part.reaches(m) {
			tests = append(tests, part.top())
		}
	}
	if tests == nil {
		tests = []string{""}
	}
	return outcome{Survived, slices.Compact(slices.Sorted(slices.Values(tests)))}
}
