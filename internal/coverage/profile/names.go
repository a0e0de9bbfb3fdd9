package profile

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A directory is a package as a profile names it.
type directory struct {
	*source.Package
	selected bool
}

// A locator finds the package of a file that a profile names. Go's tool writes
// import paths, and for a list of files absolute paths. Other tools rewrite those
// to relative ones, and a profile may come from a checkout in another place.
type locator struct {
	set    *source.Set
	goroot string
	// dirs is keyed by import path and by slashed absolute path.
	dirs map[string]directory
	// movedRoot is where the profile that is being read had the project's root, once
	// one of its paths has shown that.
	movedRoot string
}

func newLocator(set *source.Set, goroot string) *locator {
	l := &locator{set: set, goroot: goroot, dirs: map[string]directory{}}
	add := func(packages []*source.Package, selected bool) {
		for _, pkg := range packages {
			l.dirs[pkg.ImportPath] = directory{pkg, selected}
			l.dirs[filepath.ToSlash(pkg.Dir)] = directory{pkg, selected}
		}
	}
	for _, p := range set.Projects {
		add(p.Packages(), false)
	}
	add(set.Selected, true)
	return l
}

// absolute matches "/a", "C:/a", and the "_/a" that Go gives a package outside of any module.
var absolute = regexp.MustCompile(`^(_|[A-Za-z]:)?/`)

// find takes a name with forward slashes. The result is not selected if the file
// is of another project.
func (l *locator) find(name string) (directory, error) {
	dir := path.Dir(name)
	if found, ok := l.dirs[dir]; ok {
		return found, nil
	}
	if absolute.MatchString(name) {
		return l.moved(name)
	}

	// "errors/wrap.go" is of the standard library, and "./errors/wrap.go" is not.
	if _, err := os.Stat(filepath.Join(l.goroot, "src", name)); err == nil && !strings.HasPrefix(name, ".") {
		return directory{}, nil
	}
	if found := l.below(l.set.Dir, dir); found.has(name) {
		return found, nil
	}
	return l.below(l.set.Root, dir), nil
}

func (l *locator) below(base, dir string) directory {
	return l.dirs[filepath.ToSlash(filepath.Join(base, dir))]
}

// moved finds the file by the longest end of its path that the project has.
func (l *locator) moved(name string) (directory, error) {
	if rest, ok := strings.CutPrefix(name, l.movedRoot+"/"); ok && l.movedRoot != "" {
		return l.below(l.set.Root, path.Dir(rest)), nil
	}

	for i, c := range name {
		if c != '/' {
			continue
		}
		found := l.below(l.set.Root, path.Dir(name[i+1:]))
		if !found.has(name) {
			continue
		}
		if l.movedRoot != "" {
			return directory{}, fmt.Errorf("the profile has this project's files both in %s and in %s: keep the lines of one", l.movedRoot, name[:i])
		}
		l.movedRoot = name[:i]
		return found, nil
	}
	return directory{}, nil
}

// has reports whether the package has a file with the name's last element.
func (d directory) has(name string) bool {
	if d.Package == nil {
		return false
	}
	for _, f := range d.Files {
		if f.Name() == path.Base(name) {
			return true
		}
	}
	return false
}
