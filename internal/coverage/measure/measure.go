// Package measure runs tests, or any command, against source that has probes in
// it, and gives their coverage.
package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/instrument"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

// A Request says what to run.
type Request struct {
	// Flags are for go test. With Exec, they are for every go command.
	Flags scope.Flags
	// Exec is shell text to run instead of go test.
	Exec string
	// Shard, if its Count is set, picks a share of the packages to test.
	Shard record.Shard
	// Seconds, if set, has the times by which the shards are balanced.
	Seconds map[string]float64
	// Reuse, if set, keeps the hits of the packages whose tests need not run again.
	Reuse *Reuse
	// PerTest also runs each test alone, to record what it reaches.
	PerTest bool
	// Output gets what the tests print.
	Output   io.Writer
	Progress *progress.Line
}

// A Result is what a run has shown.
type Result struct {
	Data     *record.Data
	Warnings []string
	// Ran and Reused have the import paths of the packages with tests, in order.
	Ran, Reused []string
}

// A runner is one request under way.
type runner struct {
	Request
	scope *scope.Scope
	build *scope.Build
	// overlay is nil until something has to run.
	overlay *instrument.Overlay
	result  Result
	// hits are those of all packages so far, and tests has them for each test.
	hits  instrument.Hits
	tests map[record.Test]instrument.Hits
	// functions is keyed like the files of the data.
	functions map[string]fileFunctions
}

// Run measures the scope. Tests that fail are noted in the data. Code that does
// not build is an error, which comes with the data if some tests have run.
func Run(ctx context.Context, s *scope.Scope, req Request) (Result, error) {
	r := &runner{Request: req, scope: s, tests: map[record.Test]instrument.Hits{}, functions: functionsOf(s)}
	if err := r.prepare(ctx); err != nil {
		return r.result, err
	}
	defer func() {
		if r.overlay != nil {
			r.overlay.Close()
		}
	}()

	err := r.measure(ctx)
	return r.result, err
}

// prepare checks the code's types.
func (r *runner) prepare(ctx context.Context) (err error) {
	var cover scope.Flags
	cover, r.Flags = r.Flags.Split(scope.CoverFlags...)

	r.Progress.Set("compiling")
	r.build, err = r.scope.Build(ctx, r.Flags)
	if err != nil {
		return err
	}
	if cover = append(cover, r.build.Cover...); cover != nil {
		r.warn("left out %s, under which Go would drop the probes: --format coverprofile=FILE writes a profile", strings.Join(cover.Words(), " "))
	}
	if r.PerTest {
		return CanKeepBinaries(r.build, r.Flags, "--per-test")
	}
	return nil
}

// instrument writes the overlay, once.
func (r *runner) instrument() (err error) {
	if r.overlay != nil {
		return nil
	}
	r.overlay, err = instrument.New(r.scope, r.build, r.Flags)
	if err != nil {
		return err
	}
	r.result.Warnings = append(r.result.Warnings, r.overlay.Warnings...)
	return nil
}

func (r *runner) measure(ctx context.Context) error {
	run := record.Run{Context: r.build.Context, PerTest: r.PerTest}
	execute := r.test
	if r.Exec != "" {
		execute = r.script
	}

	// If one package does not build, the figures of the others are still shown.
	runErr := execute(ctx, &run)
	if runErr != nil && !r.hits.Loaded {
		return runErr
	}

	r.result.Data = r.data(run)
	if !r.hits.Loaded && r.Shard.Count == 0 {
		return r.noData()
	}
	return runErr
}

// data gives the states of every file in the scope.
func (r *runner) data(run record.Run) *record.Data {
	reached := map[*scope.File]map[record.Test]record.ItemSet{}
	for test, hits := range r.tests {
		for f, states := range hits.Files {
			if reached[f] == nil {
				reached[f] = map[record.Test]record.ItemSet{}
			}
			reached[f][test] = record.CoveredIn(states)
		}
	}

	data := &record.Data{Runs: []record.Run{run}, Files: map[string]record.File{}}
	for _, f := range r.scope.Files {
		states, ran := r.hits.Files[f]
		if !ran {
			states = r.build.Files[f.File].Initial()
		}
		data.Files[f.Key] = record.File{Hash: f.Hash, States: states, Tests: reached[f]}
	}
	return data
}

func (r *runner) noData() error {
	if r.Exec != "" {
		return errors.New("no data: the command ran no program that it had built from these packages\nit must build with the go command, keep GOFLAGS, and pass neither -cover nor -overlay")
	}
	return errors.New("no data: no test has loaded any of these packages")
}

func (r *runner) warn(format string, args ...any) {
	r.result.Warnings = append(r.result.Warnings, fmt.Sprintf(format, args...))
}

// uncached gives the flags with Go's test cache turned off: a cached result runs
// nothing, and so hits nothing.
func (r *runner) uncached() scope.Flags {
	if _, ok := slices.Concat(r.build.Goflags, r.Flags).Last("count"); ok {
		return r.Flags
	}
	return r.Flags.With("-count=1")
}
