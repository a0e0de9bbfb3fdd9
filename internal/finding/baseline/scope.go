package baseline

import (
	"go/build"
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

	homes := map[*source.Package]symbolFiles{}
	return byRule(func(k Key) bool {
		pkg := packages[k.Dir]
		switch {
		case k.Metric == capMetric:
			return s.coversProject(k)
		case pkg == nil:
			m := s.vanishedFrom(k.Dir)
			return m != nil && s.Runs(k, m)
		case pkg.Assembly != nil && slices.Contains([]string{"asmdecl", "framepointer"}, k.Rule):
			return false // it may be for another architecture
		case homes[pkg] == nil:
			homes[pkg] = symbolFilesIn(pkg)
		}

		return s.Runs(k, pkg.Module) && !slices.ContainsFunc(homes[pkg].of(k), func(f *source.File) bool { return !s.Ran(k, f) })
	})
}

// coversProject reports whether the key's rule ran on all the code under one config.
func (s Scope) coversProject(k Key) bool {
	modules := s.Set.Modules()
	i := slices.IndexFunc(modules, func(m *source.Module) bool { return m.Peers()[0].Dir == k.Dir })
	return i >= 0 && s.Runs(k, modules[i]) && !slices.ContainsFunc(modules[i].Peers(), func(m *source.Module) bool {
		return slices.ContainsFunc(m.Packages, func(pkg *source.Package) bool { return !slices.Contains(s.Set.Selected, pkg) })
	})
}

// symbolFiles has the files in which a finding for each symbol could be.
type symbolFiles map[string][]*source.File

// of gives the files in which a finding with the key could be.
func (s symbolFiles) of(k Key) []*source.File {
	_, symbol := CutTestPrefix(k.Symbol)
	files := s[symbol]
	if files == nil {
		files = s[Owner(symbol)]
	}

	own := slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool { return f.Name() != k.Decl.File })
	if len(own) > 0 || k.Decl.Nth > 0 {
		return own
	}
	return files
}

func symbolFilesIn(pkg *source.Package) symbolFiles {
	homes := symbolFiles{}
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
	if source.HasGoFiles(dir) {
		return nil
	}
	inner := innermost(s.Set.Modules(), dir)
	unentered := slices.ContainsFunc(s.Set.Unchecked, func(nested string) bool { return source.Within(nested, dir) })
	if inner == nil || unentered || !s.reaches(inner, dir) {
		return nil
	}
	return inner
}

// innermost gives the module that dir is in, or nil if it is in none of them.
func innermost(modules []*source.Module, dir string) *source.Module {
	around := slices.DeleteFunc(slices.Clone(modules), func(m *source.Module) bool { return !source.Within(m.Dir, dir) })
	if len(around) == 0 {
		return nil
	}
	return slices.MaxFunc(around, func(a, b *source.Module) int { return len(a.Dir) - len(b.Dir) })
}

func (s Scope) reaches(m *source.Module, dir string) bool {
	if len(s.Patterns) == 0 {
		return source.Within(s.Set.Dir, dir)
	}
	return slices.ContainsFunc(s.Patterns, func(pattern string) bool {
		tree, wild := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		switch {
		case !wild:
			return slices.Contains([]string{"all", "work"}, pattern)
		case build.IsLocalImport(tree):
			return source.Within(filepath.Join(s.Set.Dir, tree), dir)
		case filepath.IsAbs(tree):
			return source.Within(tree, dir)
		}
		return strings.HasPrefix(m.Path+"/"+source.Rel(m.Dir, dir)+"/", tree+"/")
	})
}
