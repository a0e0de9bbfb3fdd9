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
// reach, such as a GOPATH-style fixture under testdata, gets a project that is
// rooted where its import path begins.
func Around(dir, importPath string) (*Project, error) {
	s := &Set{Dir: dir, Root: dir, Fset: token.NewFileSet()}
	if root := enclosing(dir, "go.mod"); root != "" {
		p, err := s.projectOf(root)
		if err != nil || p.Package(dir) != nil {
			return p, err
		}
	}
	root, prefix := dir, importPath
	if above, ok := strings.CutSuffix(dir, filepath.FromSlash("/src/"+importPath)); ok {
		root, prefix = filepath.Join(above, "src"), ""
	}
	p := &Project{Set: s, Dir: root}
	m := &Module{Project: p, Dir: root, Path: prefix, Base: root,
		File: &modfile.File{Module: &modfile.Module{Mod: module.Version{Path: prefix}}}}
	m.walk(root, "")
	p.Modules = []*Module{m}
	return p, nil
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
