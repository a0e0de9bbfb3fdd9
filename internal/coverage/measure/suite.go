package measure

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/instrument"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/reuse"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
	"github.com/qualitygate/qualitygate/internal/sys/testexec"
)

// A suite is the tests of one package, and what has become of them.
type suite struct {
	*source.Package
	// reused is set if the outcome is from the cache. With rebuild, go test must
	// still build and vet the package.
	reused, rebuild bool
	// tested is set for a package with a test binary, and passed if nothing failed.
	tested, passed bool
	seconds        float64
	hits           instrument.Hits
	// tests has the hits of each test alone, under PerTest.
	tests map[string]instrument.Hits
	// stray has the hits of children that dropped their environment, in any suite.
	stray instrument.Hits
	// entry is what the cache has, or is to get if dirty is set.
	entry *entry
	dirty bool
}

func suitesOf(packages []*source.Package, p *source.Project) []*suite {
	var suites []*suite
	for _, pkg := range packages {
		if pkg.Module.Project == p {
			suites = append(suites, &suite{Package: pkg})
		}
	}
	return suites
}

// CanKeepBinaries says why a feature that runs the test binaries itself cannot.
func CanKeepBinaries(b *scope.Build, flags scope.Flags, feature string) error {
	if _, ok := slices.Concat(b.Goflags, flags).Last("exec"); ok {
		return fmt.Errorf("%s runs the test binaries itself, so go test cannot have -exec", feature)
	}
	if reason := reuse.Emulated(b); reason != "" {
		return fmt.Errorf("%s runs the test binaries itself, but %s", feature, reason)
	}
	return nil
}

func (r *runner) plans() testexec.Dir {
	return testexec.Dir(filepath.Join(r.overlay.Slot.Dir, "tests"))
}

func (r *runner) logOf(s *suite) string { return filepath.Join(r.plans().Of(s.Dir), "log") }

// plan writes the overlay and gives the flags for go test. Where hits must be told
// apart, each suite gets a directory for them.
func (r *runner) plan(suites []*suite, logged bool) (scope.Flags, error) {
	if err := r.instrument(); err != nil {
		return nil, err
	}
	flags := r.uncached().Without("overlay")
	if !logged && !r.PerTest {
		return flags, nil
	}

	for _, s := range suites {
		plan := testexec.Plan{Env: []string{r.overlay.Slot.Direct(r.plans().Of(s.Dir))}, Skip: s.reused, Keep: !s.reused && r.PerTest}
		if logged {
			plan.Args = []string{reuse.LogFlag(r.logOf(s))}
		}
		if err := r.plans().Set(s.Dir, plan); err != nil {
			return nil, err
		}
	}
	flag, err := r.plans().Flag()
	return flags.With(flag), err
}

// readHits gives the suites that have run their outcomes.
func (r *runner) readHits(ctx context.Context, suites []*suite, done results) error {
	stray, err := r.overlay.TakeHits()
	if err != nil {
		return err
	}

	for _, s := range suites {
		result, ended := done[s.ImportPath]
		s.passed = ended && result.Failures == nil
		if s.reused {
			continue
		}
		s.tested = ended && hasBinary(result) && result.Status != gotest.BuildFailed
		s.seconds, s.stray = result.Elapsed.Seconds(), stray
		s.hits = r.overlay.HitsIn(r.plans().Of(s.Dir))
	}
	r.hits.Add(stray)

	if !r.PerTest {
		return nil
	}
	return r.runAlone(ctx, suites, stray.Loaded)
}

// collect adds the outcomes of some suites to those of the run.
func (r *runner) collect(run *record.Run, suites []*suite) {
	for _, s := range suites {
		if !s.tested {
			continue
		}

		r.hits.Add(s.hits)
		for name, hits := range s.tests {
			r.tests[record.NewTest(s.ImportPath, name)] = hits
		}
		if run.Seconds == nil {
			run.Seconds = map[string]float64{}
		}
		run.Seconds[s.ImportPath] = s.seconds

		if s.reused {
			r.result.Reused = append(r.result.Reused, s.ImportPath)
		} else {
			r.result.Ran = append(r.result.Ran, s.ImportPath)
		}
	}
}
