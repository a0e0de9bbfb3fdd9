// Package coverage reads, merges, measures and checks the coverage of lines,
// branches, functions and statements. It is what `qualitygate coverage` runs on.
//
// [Open] fixes the source that counts. [Source.Measure] runs its tests, and
// [Source.Read] takes in profiles and saved data. [Merge] joins any such data, and
// [Source.Check] compares it with the thresholds. They use the go command on PATH.
package coverage

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/measure"
	"github.com/qualitygate/qualitygate/internal/coverage/merge"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Request says which source counts, and what it must meet.
type Request struct {
	// Dir is the directory to work in; "" is the current one.
	Dir string
	// Packages are patterns as the go command takes them. None means "./...".
	Packages []string
	// Tags are build tags, separated by commas.
	Tags string
	// Options apply to every module. No config file is read.
	Options Options
}

// A Source is the denominator: the packages' files that are not tests, generated
// or excluded, as they were when it was opened.
type Source struct {
	scope   *scope.Scope
	options map[string]verdict.Options
	flags   scope.Flags
}

// Open reads the source of the packages.
func Open(req Request) (*Source, error) {
	if err := req.Options.Validate(); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(req.Dir)
	if err != nil {
		return nil, err
	}

	// Naming a config keeps the files on disk from grouping modules and moving globs.
	set, err := source.Open(source.Request{Dir: dir, Patterns: req.Packages, Config: "options"})
	if err != nil {
		return nil, err
	}
	for _, m := range set.Modules() {
		if err := errors.Join(append(m.Unreadable, m.TooNew())...); err != nil {
			return nil, err
		}
	}

	options := map[string]verdict.Options{set.Config: verdict.Options(req.Options)}
	if _, err := verdict.CheckGlobs(set, map[string]verdict.Globs{set.Config: new(options[set.Config]).Globs()}); err != nil {
		return nil, err
	}
	counted, err := scope.New(set, func(*source.Module) []string { return req.Options.Exclude })
	if err != nil {
		return nil, err
	}
	return &Source{scope: counted, options: options, flags: scope.Tags(req.Tags)}, nil
}

// Data is what some runs have covered. It never changes, and the zero value is
// that of no run.
type Data struct{ record record.Data }

// A Run says how to exercise the code.
type Run struct {
	// Flags are passed to go test.
	Flags []string
	// Exec, if set, is a shell command that takes the place of go test. All that it
	// builds with the go command is measured, and Flags must be build flags.
	Exec string
	// Output gets what the tests print. Nil discards it.
	Output io.Writer
}

// Measure runs the packages' tests with probes in the source, and writes nothing
// into its tree. Tests that fail are no error: [Source.Check] reports them.
func (s *Source) Measure(ctx context.Context, run Run) (*Data, error) {
	res, err := measure.Run(ctx, s.scope, measure.Request{
		Flags: slices.Concat(s.flags, scope.ParseFlags(run.Flags)), Exec: run.Exec, Output: cmp.Or(run.Output, io.Discard)})
	if err != nil {
		return nil, err
	}
	return &Data{*res.Data}, nil
}

// Read merges -coverprofile files, GOCOVERDIR directories and the files that
// [Data.WriteTo] writes. A path may be a glob, or a directory of such files. Of
// branch outcomes, Go's own data gives those that its blocks prove.
func (s *Source) Read(ctx context.Context, paths ...string) (*Data, error) {
	res, err := merge.Read(ctx, s.scope, merge.Request{Paths: paths, Flags: s.flags})
	if err != nil {
		return nil, err
	}
	return &Data{*res.Data}, nil
}

// Merge gives the data in which an item is covered if it is in any of the parts.
// Their order does not matter. It fails for two versions of one file.
func Merge(parts ...*Data) (*Data, error) {
	all := &Data{}
	for _, part := range parts {
		if err := all.record.Add(&part.record); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// WriteTo writes the data in the form that `qualitygate coverage --out` saves.
func (d *Data) WriteTo(w io.Writer) (int64, error) {
	n, err := w.Write(d.record.Encode())
	return int64(n), err
}
