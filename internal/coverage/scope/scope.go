// Package scope says which source coverage is measured against, and what the
// go command makes of it in one build context.
package scope

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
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

	byPackage map[*source.Package][]*File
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
	s := &Scope{Set: set, byPackage: map[*source.Package][]*File{}}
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
			counted := &File{File: f, Key: f.Package.ImportPath + "/" + f.Name()}
			s.Files = append(s.Files, counted)
			s.byPackage[f.Package] = append(s.byPackage[f.Package], counted)
			errs = append(errs, f.Err())
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}

	parallel.Each(s.Files, func(f *File) {
		f.Hash, f.Items = record.Hash(f.Text()), item.List(f.Syntax(), nil)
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
		if have, ok := data.Files[f.Key]; ok && !have.Matches(f.Hash, len(f.Items)) {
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
	for _, f := range s.Files {
		if _, ok := data.Files[f.Key]; ok {
			continue
		}

		b, err := host()
		if err != nil {
			return err
		}
		compiled := b.Files[f.File]
		compiled.Built = slices.ContainsFunc(data.Runs, func(r record.Run) bool { return f.BuiltIn(r.Context) })
		data.Files[f.Key] = f.Record(compiled.Initial())
	}
	return nil
}

// BuiltIn reports whether a go command builds the file in the context.
func (f *File) BuiltIn(c record.Context) bool {
	if !c.Cgo && slices.ContainsFunc(f.Syntax().Imports, func(s *ast.ImportSpec) bool { return s.Path.Value == `"C"` }) {
		return false
	}

	target := build.Default
	target.GOOS, target.GOARCH, target.CgoEnabled, target.BuildTags = c.GOOS, c.GOARCH, c.Cgo, strings.Split(c.Tags, ",")
	target.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.Text())), nil }

	// A file with a malformed constraint counts, so that it cannot hide.
	built, err := target.MatchFile(f.Package.Dir, f.Name())
	return built || err != nil
}

// Abs gives a path that the user typed as an absolute one.
func (s *Scope) Abs(path string) string { return source.Abs(s.Set.Dir, path) }

// Only gives a scope for judging some of the files. It cannot be measured.
func (s *Scope) Only(chosen func(*source.File) bool) *Scope {
	other := func(f *source.File) bool { return !chosen(f) }
	return &Scope{
		Set:       s.Set,
		Files:     slices.DeleteFunc(slices.Clone(s.Files), func(f *File) bool { return other(f.File) }),
		Generated: slices.DeleteFunc(slices.Clone(s.Generated), other),
		Excluded:  slices.DeleteFunc(slices.Clone(s.Excluded), other),
	}
}
