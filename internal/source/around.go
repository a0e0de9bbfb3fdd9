package source

import (
	"go/token"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// Around lists the project that holds the package in dir, for drivers that
// hand over one package at a time. A package that its module's patterns do not
// reach gets a project of its own: a GOPATH-style fixture the src directory
// that it lies in, and any other its own directory.
func Around(dir, importPath string) (*Project, error) {
	s := &Set{Dir: dir, Root: dir, Fset: token.NewFileSet()}
	if root := enclosing(dir, "go.mod"); root != "" {
		p, err := s.projectOf(root)
		if err != nil || p.Package(dir) != nil {
			return p, err
		}
	}
	if above, ok := strings.CutSuffix(dir, filepath.FromSlash("/src/"+importPath)); ok {
		if p := s.tree(filepath.Join(above, "src"), ""); p.Package(dir) != nil {
			return p, nil
		}
	}
	return s.tree(dir, importPath), nil
}

// tree lists a directory without a go.mod as if it were a module with the given path.
func (s *Set) tree(root, prefix string) *Project {
	p := &Project{Set: s, Dir: root}
	m := &Module{Project: p, Dir: root, Path: prefix, Base: root,
		File: &modfile.File{Module: &modfile.Module{Mod: module.Version{Path: prefix}}}}
	m.walk(root, "")
	p.Modules = []*Module{m}
	return p
}

// Package gives the project's package in dir, or nil.
func (p *Project) Package(dir string) *Package {
	for _, m := range p.Modules {
		for _, pkg := range m.Packages {
			if pkg.Dir == dir {
				return pkg
			}
		}
	}
	return nil
}
