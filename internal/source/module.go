package source

import (
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A Module is a go.mod and the packages under it.
type Module struct {
	Project *Project
	Dir     string
	Path    string
	File    *modfile.File
	// Config is the config file that holds for the module, or "".
	Config string
	// Base is the directory that the config's globs are relative to.
	Base     string
	Packages []*Package
	// Unreadable has an error for each directory that could not be listed.
	Unreadable []error

	nested []string // the outermost modules inside this one
}

// ReadModule lists the module in dir with positions in the project's file set.
// It does not make the module a member of the project.
func (p *Project) ReadModule(dir string) (*Module, error) {
	m, err := p.emptyModule(dir)
	if err != nil {
		return nil, err
	}
	m.walk(dir, "")
	return m, nil
}

// OpenDir gives a set of just the package in dir, whose project seems to hold
// nothing else. It is for work on one package that must not list the module.
func OpenDir(dir string) (*Set, error) {
	s, err := Locate(Request{Dir: dir})
	if err != nil {
		return nil, err
	}
	root := enclosing(dir, "go.mod")
	if root == "" {
		return nil, s.noMatch(dir)
	}

	p, _, err := s.newProject(root)
	if err != nil {
		return nil, err
	}
	m, err := p.emptyModule(root)
	if err != nil {
		return nil, err
	}
	entries, err := s.Snapshot.ReadDir(dir)
	if err != nil {
		return nil, err
	}

	m.Packages = []*Package{m.newPackage(dir, Rel(root, dir), entries)}
	p.Modules, s.Projects, s.Selected = []*Module{m}, []*Project{p}, m.Packages
	return s, nil
}

func (p *Project) emptyModule(dir string) (*Module, error) {
	name := filepath.Join(dir, "go.mod")
	content, err := p.Set.Snapshot.Read(name)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, content.Text, nil)
	if err != nil {
		return nil, modfileProblems(err)
	}
	if file.Module == nil {
		return nil, finding.Problemf(name, 1, "no module directive")
	}
	config, base, err := p.Set.configFor(dir, p.Dir)
	if err != nil {
		return nil, err
	}
	return &Module{Project: p, Dir: dir, Path: file.Module.Mod.Path, File: file, Config: config, Base: base}, nil
}

// Peers gives the modules of m's project that share its config, m among them.
// They are checked as one body of code.
func (m *Module) Peers() []*Module {
	return slices.DeleteFunc(slices.Clone(m.Project.Modules), func(o *Module) bool { return o.Config != m.Config })
}

// GoVersion gives the module's go line, such as "1.24.1", or what the go command
// assumes without one.
func (m *Module) GoVersion() string {
	if m.File.Go == nil {
		return "1.16"
	}
	return m.File.Go.Version
}
