package profile

import (
	"bytes"
	"fmt"
	"go/ast"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Sources gather the blocks of any number of profiles, by the file that each is of.
type Sources struct {
	// Skipped counts the distinct blocks of packages that were not asked for.
	Skipped int

	scope   *scope.Scope
	build   *scope.Build
	locator *locator
	counted map[*source.File]*scope.File
	files   map[*source.File]*file
	// named has the files that each name in a profile can mean.
	named map[string][]*file
	// ignored stands for every block that does not count.
	ignored tally
	// entries are keyed by their text, whose sum is size.
	entries map[string]*entry
	size    int
}

// NewSources prepares to read profiles of the scope, which are taken to have been
// made in the build's context.
func NewSources(s *scope.Scope, b *scope.Build) *Sources {
	sources := &Sources{
		scope: s, build: b, locator: newLocator(s.Set, b.GOROOT),
		counted: map[*source.File]*scope.File{}, files: map[*source.File]*file{},
		named: map[string][]*file{}, entries: map[string]*entry{},
	}
	for _, f := range s.Files {
		sources.counted[f.File] = f
	}
	return sources
}

// place finds the block in the source.
func (s *Sources) place(name string, b cover.ProfileBlock) (*tally, error) {
	name = strings.ReplaceAll(name, `\`, "/") // the profile may be from Windows
	dir, err := s.locator.find(name)
	if err != nil {
		return nil, err
	}
	if !dir.selected {
		s.Skipped++
		return &s.ignored, nil
	}

	if s.named[name] == nil {
		s.named[name] = s.candidates(dir.Package, path.Base(name))
	}
	candidates := s.named[name]
	for _, f := range candidates {
		if f.counted == nil {
			continue
		}
		if at, ok := f.fit(b); ok {
			return f.tally(at), nil
		}
	}

	if slices.ContainsFunc(candidates, func(f *file) bool { return f.counted == nil }) {
		return &s.ignored, nil
	}
	if candidates == nil {
		return nil, fmt.Errorf("there is no file %s: the profile is of other source, so make it anew", name)
	}
	return nil, fmt.Errorf("the block at %d.%d,%d.%d does not fit %s: the file has changed since the profile was made, so make it anew",
		b.StartLine, b.StartCol, b.EndLine, b.EndCol, source.Rel(s.scope.Set.Dir, candidates[0].Path))
}

// candidates gives the file of that name, and those that have functions which a
// //line directive gives that name.
func (s *Sources) candidates(pkg *source.Package, name string) []*file {
	var files []*file
	for _, f := range pkg.Files {
		if f.Name() != name && (f.Test || !claims(f, name)) {
			continue
		}
		if s.files[f] == nil {
			s.files[f] = newFile(f, s.counted[f], s.build.Files[f])
		}
		files = append(files, s.files[f])
	}
	return files
}

// claims reports whether a //line directive gives one of the declarations in f that file name.
func claims(f *source.File, name string) bool {
	return movesLines(f) && slices.ContainsFunc(f.Syntax().Decls, func(d ast.Decl) bool {
		return filepath.Base(f.Fset().Position(d.Pos()).Filename) == name
	})
}

func movesLines(f *source.File) bool {
	return bytes.Contains(f.Text(), []byte("//line ")) || bytes.Contains(f.Text(), []byte("/*line "))
}

// HasBlocks reports whether the profiles had more than their mode lines.
func (s *Sources) HasBlocks() bool { return len(s.entries) > 0 }

// Data gives what the profiles prove of every file in the scope, and says whether
// they have a block of any.
func (s *Sources) Data() (data *record.Data, found bool) {
	data = &record.Data{Runs: []record.Run{{Context: s.build.Context}}, Files: map[string]record.File{}}
	for _, f := range s.scope.Files {
		states := s.build.Files[f.File].Initial()
		if named := s.files[f.File]; named != nil && named.tallies != nil {
			states, found = named.infer(), true
		}
		data.Files[f.Key] = f.Record(states)
	}
	return data, found
}
