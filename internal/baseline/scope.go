package baseline

import (
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A Scope is what a run has checked. An entry outside of it may still be needed,
// though the run found nothing for it.
type Scope struct {
	Set *source.Set
	// Patterns are those that the set was opened with.
	Patterns []string
	// Runs reports whether a key's rule and metric were to be checked in a module.
	Runs func(Key, *source.Module) bool
	// Ran reports whether they could be in a file, which may be for another platform.
	Ran func(Key, *source.File) bool
}

// Checked returns a function that reports whether the run would have found
// every finding with a key.
func (s Scope) Checked() func(Key) bool {
	packages := map[string]*source.Package{}
	for _, pkg := range s.Set.Selected {
		packages[pkg.Dir] = pkg
	}
	homes := map[*source.Package]map[string][]*source.File{}
	return func(k Key) bool {
		pkg := packages[k.Dir]
		if pkg == nil {
			m := s.vanishedFrom(k.Dir)
			return m != nil && s.Runs(k, m)
		}
		if k.Symbol == "" && pkg.Assembly != nil && (k.Rule == "asmdecl" || k.Rule == "framepointer") {
			return false // it may be for another architecture
		}
		if homes[pkg] == nil {
			homes[pkg] = homesIn(pkg)
		}
		_, symbol := Unmark(k.Symbol)
		files := homes[pkg][symbol]
		if files == nil {
			files = homes[pkg][Owner(symbol)]
		}
		return s.Runs(k, pkg.Module) && !slices.ContainsFunc(files, func(f *source.File) bool { return !s.Ran(k, f) })
	}
}

// homesIn gives the files in which a finding for each symbol could be.
func homesIn(pkg *source.Package) map[string][]*source.File {
	homes := map[string][]*source.File{}
	for _, f := range pkg.Files {
		if f.Generated() {
			continue
		}
		homes[""] = append(homes[""], f)
		for _, spec := range f.Syntax().Imports {
			homes[importSymbol(spec)] = append(homes[importSymbol(spec)], f)
		}
		for _, d := range source.Declarations(f.Syntax()) {
			homes[Symbol(d.Symbol)] = append(homes[Symbol(d.Symbol)], f)
		}
	}
	return homes
}

// vanishedFrom gives the module in which a pattern would have selected dir, had
// it still been a package.
func (s Scope) vanishedFrom(dir string) *source.Module {
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") }) {
		return nil
	}
	var inner *source.Module
	for _, m := range s.Set.Modules() {
		if source.Within(m.Dir, dir) && (inner == nil || len(m.Dir) > len(inner.Dir)) {
			inner = m
		}
	}
	unentered := slices.ContainsFunc(s.Set.Unchecked, func(nested string) bool { return source.Within(nested, dir) })
	if inner == nil || unentered || !s.reaches(inner, dir) {
		return nil
	}
	return inner
}

func (s Scope) reaches(m *source.Module, dir string) bool {
	if len(s.Patterns) == 0 {
		return source.Within(s.Set.Dir, dir)
	}
	return slices.ContainsFunc(s.Patterns, func(pattern string) bool {
		tree, wild := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		switch {
		case !wild:
			return pattern == "all" || pattern == "work"
		case build.IsLocalImport(tree):
			return source.Within(filepath.Join(s.Set.Dir, tree), dir)
		case filepath.IsAbs(tree):
			return source.Within(tree, dir)
		}
		return strings.HasPrefix(m.Path+"/"+source.Rel(m.Dir, dir)+"/", tree+"/")
	})
}
