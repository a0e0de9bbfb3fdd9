package doclinks

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// A packageIndex finds the packages that doc links name, and what they declare. It
// reads syntax only, so that code for any platform counts and nothing is downloaded.
type packageIndex struct {
	ctx  context.Context
	tree *tree.Tree
	// modules are the repository's own, each after those around it.
	modules func() []goModule
	// roots gives GOROOT and GOMODCACHE, which are "" without a go command.
	roots    func() (goroot, cache string)
	packages sync.Map
}

type goModule struct {
	dir  string
	file *modfile.File
}

func newPackageIndex(ctx context.Context, t *tree.Tree) *packageIndex {
	return &packageIndex{ctx: ctx, tree: t,
		modules: sync.OnceValue(func() (modules []goModule) {
			for _, f := range t.All {
				if path.Base(f.Path) != "go.mod" || source.PassedOver(strings.TrimPrefix(f.Path, t.Prefix)) {
					continue
				}
				text, _ := read(ctx, t, f, maxPage) // a go.mod that is broken is for other checks to report
				if file, err := modfile.Parse(f.Abs, text, nil); err == nil && file.Module != nil {
					modules = append(modules, goModule{filepath.Dir(f.Abs), file})
				}
			}
			slices.SortFunc(modules, func(a, b goModule) int { return strings.Compare(a.dir, b.dir) })
			return modules
		}),
		roots: sync.OnceValues(func() (goroot, cache string) {
			env, _ := gocmd.Local().Settings(ctx, "GOROOT", "GOMODCACHE") // without them, a warning names what is not checked
			return env["GOROOT"], env["GOMODCACHE"]
		}),
	}
}

// locate gives the directory in which code in from would find a package. Failing
// that, it names the module that is not on disk, if the project requires one.
func (l *packageIndex) locate(from, importPath string) (dir, absent string) {
	var owner module.Version
	closer := func(m module.Version) bool {
		return strings.HasPrefix(importPath+"/", m.Path+"/") && len(m.Path) > len(owner.Path)
	}
	var required []*modfile.Require
	for _, m := range l.modules() {
		if closer(m.file.Module.Mod) {
			owner, dir = m.file.Module.Mod, m.dir
		}
		if source.Within(m.dir, from) {
			required = m.file.Require
		}
	}

	for _, r := range required {
		if closer(r.Mod) {
			owner, dir = r.Mod, l.downloaded(r.Mod)
		}
	}

	switch {
	case owner.Path == "":
		return l.standard(importPath)
	case !source.Exists(dir):
		return "", owner.Path
	}

	rest := importPath[len(owner.Path):]
	if _, major, _ := module.SplitPathVersion(owner.Path + "/" + strings.Split(rest+"//", "/")[1]); major != "" && !source.Exists(filepath.Join(dir, major)) {
		return "", "" // another major version is another module
	}
	return filepath.Join(dir, rest), ""
}

// standard finds a package of the standard library. Other text with a slash, such
// as [read/write], is no link.
func (l *packageIndex) standard(importPath string) (dir, absent string) {
	if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") {
		return "", ""
	}
	goroot, _ := l.roots()
	if goroot == "" {
		return "", "the standard library"
	}
	if dir = filepath.Join(goroot, "src", importPath); len(l.packageIn(dir).files) > 0 {
		return dir, ""
	}
	return "", ""
}

// downloaded gives the place of a module in the module cache.
func (l *packageIndex) downloaded(m module.Version) string {
	_, cache := l.roots()
	escapedPath, _ := module.EscapePath(m.Path)
	version, _ := module.EscapeVersion(m.Version)
	return filepath.Join(cache, escapedPath+"@"+version)
}

func (l *packageIndex) packageIn(dir string) *goPackage {
	load, _ := l.packages.LoadOrStore(dir, sync.OnceValue(func() *goPackage {
		pkg := &goPackage{}
		entries, _ := os.ReadDir(dir) // what cannot be read declares nothing
		for _, entry := range entries {
			if documented(entry.Name()) {
				text, _ := read(l.ctx, l.tree, tree.File{Abs: filepath.Join(dir, entry.Name())}, source.MaxFileSize)
				pkg.files = append(pkg.files, lazyFile{text, sync.OnceValue(func() map[string]bool { return declared(text) })})
			}
		}
		return pkg
	}))
	return load.(func() *goPackage)()
}
