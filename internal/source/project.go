package source

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A Project is what one go command loads together: a workspace, or a module
// that is in none.
type Project struct {
	Set *Set
	Dir string
	// Work is the path of go.work, or "".
	Work    string
	Modules []*Module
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
	return append(os.Environ(), "PWD="+p.Dir, "GOWORK="+cmp.Or(p.Work, "off"))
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
	work, members, err := workspace(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Set: s, Dir: filepath.Dir(work), Work: work}
	if !slices.Contains(members, dir) {
		p.Dir, p.Work, members = dir, "", []string{dir}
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

// workspace finds the go.work that the go command would use in dir, and the
// directories of its modules.
func workspace(dir string) (file string, members []string, err error) {
	switch file = os.Getenv("GOWORK"); {
	case file == "off":
		return "", nil, nil
	case file == "" || file == "auto":
		if dir = enclosing(dir, "go.work"); dir == "" {
			return "", nil, nil
		}
		file = filepath.Join(dir, "go.work")
	case !filepath.IsAbs(file):
		return "", nil, fmt.Errorf("GOWORK=%s is not an absolute path", file)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", nil, err
	}
	work, err := modfile.ParseWork(file, data, nil)
	if err != nil {
		return "", nil, modfileProblems(err)
	}
	for _, use := range work.Use {
		member := filepath.Clean(use.Path)
		if !filepath.IsAbs(member) {
			member = filepath.Join(filepath.Dir(file), member)
		}
		members = append(members, member)
	}
	slices.Sort(members)
	return file, slices.Compact(members), nil
}

func modfileProblems(err error) error {
	list, _ := errors.AsType[modfile.ErrorList](err)
	var placed []error
	for _, e := range list {
		placed = append(placed, finding.Problemf(e.Filename, e.Pos.Line, "%v", e.Err))
	}
	return cmp.Or(errors.Join(placed...), err)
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
