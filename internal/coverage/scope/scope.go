// Package scope says which source coverage is measured against, and what the
// go command makes of it in one build context.
package scope

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/glob"
	"github.com/qualitygate/qualitygate/internal/parallel"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Scope is the denominator: every file of the selected packages that is not a
// test, generated or excluded.
type Scope struct {
	Set   *source.Set
	Files []*File
	// Generated and Excluded are the other files that are not tests.
	Generated, Excluded []*source.File
	// NoCache makes Build reuse nothing.
	NoCache bool
}

// A File is a source file that counts.
type File struct {
	*source.File
	// Key names the file in profiles and stored data.
	Key  string
	Hash string
	// Items know nothing of constants. A Build has the states that follow from those.
	Items []item.Item
}

// New reads the selected packages. exclude gives a module's globs.
func New(set *source.Set, exclude func(*source.Module) []string) (*Scope, error) {
	s := &Scope{Set: set}
	files := slices.DeleteFunc(source.Files(set.Selected), func(f *source.File) bool { return f.Test })
	source.Parse(files)
	var errs []error
	for _, f := range files {
		switch {
		case f.Generated():
			s.Generated = append(s.Generated, f)
		case glob.Any(exclude(f.Package.Module), f.Rel()):
			s.Excluded = append(s.Excluded, f)
		default:
			s.Files = append(s.Files, &File{File: f, Key: f.Package.ImportPath + "/" + f.Name()})
			errs = append(errs, f.Err())
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	parallel.Each(s.Files, func(f *File) {
		f.Hash, f.Items = record.Hash(f.Text()), item.List(f.Syntax(), item.Facts{})
	})
	return s, nil
}

// Record gives the states of the file's items as data.
func (f *File) Record(states []item.State) record.File {
	return record.File{Hash: f.Hash, States: states}
}

// Fits returns an error if the data is of other versions of the scope's files.
func (s *Scope) Fits(data *record.Data) error {
	var changed []string
	for _, f := range s.Files {
		if have, ok := data.Files[f.Key]; ok && (have.Hash != f.Hash || len(have.States) != len(f.Items)) {
			changed = append(changed, source.Rel(s.Set.Dir, f.Path))
		}
	}
	if changed != nil {
		return fmt.Errorf("the source has changed since the data was saved, so measure it anew: %s", strings.Join(changed, ", "))
	}
	return nil
}

// Complete adds the files that the data lacks. Each is missed, unless the contexts
// of all the runs rule it out.
func (s *Scope) Complete(ctx context.Context, data *record.Data, flags Flags) error {
	host := sync.OnceValues(func() (*Build, error) { return s.Build(ctx, flags) })
	var errs []error
	for _, f := range s.Files {
		if _, ok := data.Files[f.Key]; ok {
			continue
		}
		b, err := host()
		if err != nil {
			return err
		}
		compiled := b.Files[f]
		compiled.Built = slices.ContainsFunc(data.Runs, func(r record.Run) bool { return f.builtIn(r.Context) })
		errs = append(errs, data.Put(f.Key, f.Record(compiled.Initial())))
	}
	return errors.Join(errs...)
}

func (f *File) builtIn(c record.Context) bool {
	target := build.Default
	target.GOOS, target.GOARCH, target.CgoEnabled, target.BuildTags = c.GOOS, c.GOARCH, c.Cgo, strings.Split(c.Tags, ",")
	built, err := target.MatchFile(f.Package.Dir, f.Name())
	return built || err != nil
}

// Abs gives a path that the user typed as an absolute one.
func (s *Scope) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Set.Dir, path)
}
