// Package source says which files belong to a project, and which of them are
// tests or generated. Every gate asks it. It follows the go command's rules
// without running it, and sees every file whatever its build constraints.
package source

import (
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Request says what the user asked to have checked.
type Request struct {
	// Dir is the absolute working directory.
	Dir string
	// Patterns name packages as the go command does. None means "./...".
	Patterns []string
	// AllModules enters nested modules that are in no workspace with their parent.
	AllModules bool
	// Config, if set, is the absolute path of the config for every module.
	Config string
	// Work, if set, stands in for $GOWORK.
	Work string
	// Overlay has unsaved text, by absolute path. Its files need not be on disk.
	Overlay map[string][]byte
	// Memory may be nil. Once another set has read a new version of a file from it, this
	// one's positions in that file are void.
	Memory *Memory
}

// A Set is the source that a request reaches. Files are read when first needed.
type Set struct {
	// Dir is the working directory.
	Dir string
	// Root is the workspace or module around Dir, or else Dir itself.
	Root string
	// Config is the config file that holds at Dir, or "".
	Config string
	Fset   *token.FileSet
	// Snapshot has the bytes of every file that the run reads.
	Snapshot Snapshot
	// Projects are those that hold a selected package.
	Projects []*Project
	// Selected are the packages asked for, sorted by directory.
	Selected []*Package
	// Unchecked are the directories of nested modules that were not entered.
	Unchecked []string

	// These are from the request.
	config, work string
	memory       *Memory
}

// Locate finds the root and the config for a request, and selects no package.
func Locate(req Request) (*Set, error) {
	s := &Set{Dir: req.Dir, Root: req.Dir, Fset: req.Memory.fileSet(), memory: req.Memory, config: req.Config, work: req.Work}
	s.Snapshot.Overlay, s.Snapshot.Began = req.Overlay, time.Now()

	module := enclosing(req.Dir, "go.mod")
	w, err := s.findWorkspace(req.Dir)
	switch {
	case err != nil:
		return nil, err
	case w.file != "" && (module == "" || slices.Contains(w.members, module)):
		s.Root = filepath.Dir(w.file)
	case module != "":
		s.Root = module
	}
	if module == "" {
		module = req.Dir
	}
	s.Config, _, err = s.configFor(module, s.Root)
	return s, err
}

// Open resolves a request. When some patterns match and others do not, it
// returns both a set and an error, so that the rest can still be checked.
func Open(req Request) (*Set, error) {
	s, err := Locate(req)
	if err != nil {
		return nil, err
	}
	patterns := req.Patterns
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	var errs []error
	for _, pattern := range patterns {
		matched, err := s.match(pattern, req.AllModules)
		if err == nil && len(matched) == 0 {
			err = NoMatch{s.noMatch(pattern)}
		}
		errs = append(errs, err)
		s.Selected = append(s.Selected, matched...)
	}
	s.tidy()
	if len(s.Selected) == 0 {
		return nil, errors.Join(errs...)
	}
	return s, errors.Join(errs...)
}

// A NoMatch is the error for a pattern that selects nothing.
type NoMatch struct{ error }

func (s *Set) noMatch(pattern string) error {
	if len(s.Projects) == 0 && enclosing(s.Dir, "go.mod") == "" {
		return fmt.Errorf("%s: no go.mod in %s, above it or below it: run qualitygate in a Go module, or make one with `go mod init`",
			pattern, s.Dir)
	}
	return fmt.Errorf("%s matches no package of this project", pattern)
}

// tidy sorts what the patterns gathered, and drops repeats.
func (s *Set) tidy() {
	slices.SortFunc(s.Selected, func(a, b *Package) int { return strings.Compare(a.Dir, b.Dir) })
	s.Selected = slices.Compact(s.Selected)
	entered := s.Modules()
	s.Projects = slices.DeleteFunc(s.Projects, func(p *Project) bool {
		return !slices.ContainsFunc(entered, func(m *Module) bool { return m.Project == p })
	})
	slices.Sort(s.Unchecked)
	s.Unchecked = slices.DeleteFunc(slices.Compact(s.Unchecked), func(dir string) bool {
		return slices.ContainsFunc(entered, func(m *Module) bool { return m.Dir == dir })
	})
}

// Modules gives the modules that hold a selected package.
func (s *Set) Modules() []*Module {
	var modules []*Module
	for _, pkg := range s.Selected {
		if !slices.Contains(modules, pkg.Module) {
			modules = append(modules, pkg.Module)
		}
	}
	return modules
}

// SelectedIn gives the selected packages of one project, which one go command
// can load together.
func (s *Set) SelectedIn(p *Project) []*Package {
	return slices.DeleteFunc(slices.Clone(s.Selected), func(pkg *Package) bool { return pkg.Module.Project != p })
}

// Rel spells path relative to base with forward slashes. A path that cannot be
// made relative, as on another drive, stays absolute.
func Rel(base, path string) string {
	if rel, err := filepath.Rel(base, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Within reports whether path is dir or lies below it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
