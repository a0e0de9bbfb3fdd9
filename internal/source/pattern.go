package source

import (
	"errors"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// match resolves one package pattern.
func (s *Set) match(pattern string, allModules bool) ([]*Package, error) {
	if build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern) || s.isGoFile(pattern) {
		return s.matchDirs(pattern, allModules)
	}
	if pattern == "all" || pattern == "work" {
		pattern = "..." // dependencies are not ours to check
	}
	projects, err := s.projectsAt(s.Dir, true, allModules)
	matches := wildcard(strings.TrimSuffix(pattern, "/"))
	return selectPackages(projects, func(p *Package) bool { return matches(p.ImportPath) }), err
}

func (s *Set) isGoFile(pattern string) bool {
	info, err := os.Stat(Abs(s.Dir, pattern))
	return err == nil && !info.IsDir() && strings.HasSuffix(pattern, ".go")
}

// matchDirs resolves a pattern that is a path. A file stands for its package.
func (s *Set) matchDirs(pattern string, allModules bool) ([]*Package, error) {
	if s.isGoFile(pattern) {
		pattern = filepath.Dir(pattern)
	}
	literal, _, wild := strings.Cut(pattern, "...")
	dir, rest := pattern, "."
	if wild {
		dir, _ = filepath.Split(literal)
		rest = filepath.ToSlash(filepath.Clean(pattern[len(dir):]))
	}
	dir = Abs(s.Dir, dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, nil
	}
	projects, err := s.projectsAt(dir, wild, allModules)
	matches := wildcard(rest)
	return selectPackages(projects, func(p *Package) bool { return Within(dir, p.Dir) && matches(Rel(dir, p.Dir)) }), err
}

// projectsAt gives the project around dir and, if below is set, those of the
// modules under dir that are to be entered. It notes the others as unchecked.
func (s *Set) projectsAt(dir string, below, allModules bool) ([]*Project, error) {
	module := enclosing(dir, "go.mod")
	if module == "" {
		if !below {
			return nil, nil
		}
		return s.projectsOf(ModulesBelow(dir))
	}
	projects, err := s.projectsOf([]string{module})
	if err != nil || !below {
		return projects, err
	}
	nested := slices.DeleteFunc(projects[0].Nested(), func(m string) bool { return !Within(dir, m) })
	if !allModules {
		s.Unchecked = append(s.Unchecked, nested...)
		return projects, nil
	}
	return s.projectsOf(append(nested, module))
}

func (s *Set) projectsOf(modules []string) ([]*Project, error) {
	var projects []*Project
	var errs []error
	for _, dir := range modules {
		p, err := s.projectOf(dir)
		if err != nil {
			errs = append(errs, err)
		} else if !slices.Contains(projects, p) {
			projects = append(projects, p)
		}
	}
	return projects, errors.Join(errs...)
}

func selectPackages(projects []*Project, matches func(*Package) bool) []*Package {
	var selected []*Package
	for _, p := range projects {
		for _, pkg := range p.Packages() {
			if matches(pkg) {
				selected = append(selected, pkg)
			}
		}
	}
	return selected
}

// wildcard gives "..." the go command's meaning: any text, and "a/..." is "a" too.
func wildcard(pattern string) func(string) bool {
	expr := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD"))
	if prefix, ok := strings.CutSuffix(expr, `/\.\.\.`); ok {
		expr = prefix + `(/.*)?`
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(expr, `\.\.\.`, ".*") + "$").MatchString
}
