package source

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

func (m *Module) walk(dir, rel string) {
	entries, err := m.Project.Set.Snapshot.ReadDir(dir)
	if err != nil {
		m.Unreadable = append(m.Unreadable, err)
		return
	}
	if rel != "" && hasGoMod(entries) {
		m.nested = append(m.nested, dir)
		return
	}
	if pkg := m.newPackage(dir, rel, entries); len(pkg.Files) > 0 {
		m.Packages = append(m.Packages, pkg)
	}
	if path.Base(rel) == "vendor" {
		return // the directory itself can be a package; what it holds is vendored
	}
	for _, e := range entries {
		if sub := path.Join(rel, e.Name); e.IsDir && !hiddenDir(e.Name) && !m.ignores(sub) {
			m.walk(filepath.Join(dir, e.Name), sub)
		}
	}
}

func (m *Module) newPackage(dir, rel string, entries []Entry) *Package {
	pkg := &Package{Module: m, Dir: dir, ImportPath: path.Join(m.Path, rel)}
	if m.Path == "std" {
		pkg.ImportPath = rel
	}
	for _, e := range entries {
		switch name := e.Name; {
		case e.IsDir || hidden(name):
		case strings.HasSuffix(name, ".go"):
			pkg.Files = append(pkg.Files, &File{Package: pkg, Path: filepath.Join(dir, name), Test: strings.HasSuffix(name, "_test.go")})
		case strings.EqualFold(path.Ext(name), ".s"):
			pkg.Assembly = append(pkg.Assembly, filepath.Join(dir, name))
		}
	}
	return pkg
}

// ignores applies go.mod's ignore directives: "./a" is the one at the module's
// root, and "a" is any so named.
func (m *Module) ignores(rel string) bool {
	return slices.ContainsFunc(m.File.Ignore, func(i *modfile.Ignore) bool {
		dir := path.Clean(strings.Trim(i.Path, "/"))
		return rel == dir || !strings.HasPrefix(i.Path, "./") && strings.HasSuffix(rel, "/"+dir)
	})
}

// ModulesBelow gives the directory of every module at or below dir, outside of
// the directories that the go command and package managers keep for themselves.
func ModulesBelow(dir string) []string {
	entries, _ := new(Snapshot).ReadDir(dir) // what cannot be listed is not known to hold a module
	var modules []string
	if hasGoMod(entries) {
		modules = append(modules, dir)
	}
	for _, e := range entries {
		if name := e.Name; e.IsDir && !hiddenDir(name) && name != "vendor" && name != "node_modules" {
			modules = append(modules, ModulesBelow(filepath.Join(dir, name))...)
		}
	}
	return modules
}

// otherExtensions are those of the files besides Go's that the go command builds.
var otherExtensions = strings.Fields(".c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .for .f90 .s .sx .swig .swigcxx")

// IsOtherSource reports whether a file of this name is source, and not Go.
func IsOtherSource(name string) bool {
	return slices.Contains(otherExtensions, strings.ToLower(path.Ext(name)))
}

func hasGoMod(entries []Entry) bool { return slices.Contains(entries, Entry{Name: "go.mod"}) }

func hidden(name string) bool { return name[0] == '.' || name[0] == '_' }

func hiddenDir(name string) bool { return hidden(name) || name == "testdata" }

// PassedOver reports whether "./..." leaves out the directory at a
// slash-separated path in a module, for the name of one of its elements.
func PassedOver(rel string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(rel, func(r rune) bool { return r == '/' }), hiddenDir)
}
