package source

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/sys/git"
)

// A Project is what one go command loads together: a workspace, or a module
// that is in none.
type Project struct {
	Set *Set
	Dir string
	// Work is the path of go.work, or "".
	Work    string
	Modules []*Module
	// Replacements are the directories that go.work puts in the place of modules.
	Replacements []string
}

// Packages gives all packages of the project, selected or not.
func (p *Project) Packages() []*Package {
	var all []*Package
	for _, m := range p.Modules {
		all = append(all, m.Packages...)
	}
	return all
}

// Env is the environment for a go command that is run in p.Dir. It keeps a
// go.work above a module that it does not list from applying to that module.
func (p *Project) Env() []string {
	return append(git.Unbind(os.Environ(), nil), "PWD="+p.Dir, "GOWORK="+cmp.Or(p.Work, "off"))
}

// Nested gives the directories of modules that lie inside the project's modules
// and are not among them.
func (p *Project) Nested() []string {
	var dirs []string
	for _, m := range p.Modules {
		for _, dir := range m.nested {
			dirs = append(dirs, ModulesBelow(dir)...)
		}
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), p.has)
}

func (p *Project) has(module string) bool {
	return slices.ContainsFunc(p.Modules, func(m *Module) bool { return m.Dir == module })
}

// projectOf loads the project of the module in dir, once.
func (s *Set) projectOf(dir string) (*Project, error) {
	for _, p := range s.Projects {
		if p.has(dir) {
			return p, nil
		}
	}
	p, members, err := s.newProject(dir)
	if err != nil {
		return nil, err
	}
	for _, member := range members {
		m, err := p.ReadModule(member)
		if err != nil {
			return nil, err
		}
		p.Modules = append(p.Modules, m)
	}
	s.Projects = append(s.Projects, p)
	return p, nil
}

// newProject gives the project of the module in dir, still empty, and the
// directories of its modules.
func (s *Set) newProject(dir string) (*Project, []string, error) {
	w, err := s.findWorkspace(dir)
	if err != nil || !slices.Contains(w.members, dir) {
		return &Project{Set: s, Dir: dir}, []string{dir}, err
	}
	return &Project{Set: s, Dir: filepath.Dir(w.file), Work: w.file, Replacements: w.replacements}, w.members, nil
}

// enclosing gives the nearest directory at or above dir that has the named
// file, or "".
func enclosing(dir, name string) string {
	return upward(dir, func(d string) bool {
		info, err := os.Stat(filepath.Join(d, name))
		return err == nil && !info.IsDir()
	})
}

// Repository gives the root of the checkout that holds dir, or "".
func Repository(dir string) string {
	return upward(dir, func(d string) bool {
		return slices.ContainsFunc([]string{".git", ".hg", ".jj"}, func(name string) bool {
			_, err := os.Stat(filepath.Join(d, name))
			return err == nil
		})
	})
}

// Top gives the root of the checkout that holds dir, or else dir. CI platforms
// resolve paths against it.
func Top(dir string) string { return cmp.Or(Repository(dir), dir) }

func upward(dir string, found func(string) bool) string {
	for !found(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}
