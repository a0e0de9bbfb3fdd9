package typeload

import (
	"fmt"
	"go/ast"
	"go/parser"
	"maps"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/source"
)

// files gives the syntax to check.
func (l *loader) files(u *unit) []*ast.File {
	files := u.Syntax
	u.trusted = u.Standard
	if u.Error != nil {
		u.errs = append(u.errs, fmt.Errorf("cannot load %s: %s", u.ImportPath, u.Error.Err))
	}
	for _, name := range slices.Concat(u.GoFiles, u.CgoFiles) {
		f, err := parser.ParseFile(l.fset, filepath.Join(u.Dir, name), nil, parser.SkipObjectResolution|parser.AllErrors)
		if f != nil {
			// The toolchain chose the file, and may be later than our type checker.
			u.trusted, f.GoVersion = u.trusted || source.NewerGo(f.GoVersion), ""
		}
		if f == nil || err != nil && !u.trusted {
			u.errs = append(u.errs, err)
			continue
		}
		files = append(files, f)
	}
	return files
}

// needs gives the imports that must be checked first. For a dependency those are
// only the ones that are named outside of function bodies, which spares most of
// what it is built from.
func (l *loader) needs(u *unit, files []*ast.File) []*unit {
	set := map[*unit]bool{}
	for _, f := range files {
		named := func(string) bool { return true }
		if u.own == nil {
			named = stripBodies(f)
		}
		for _, spec := range f.Imports {
			dep := l.imported(u, importPath(spec))
			if dep != nil && (spec.Name == nil && named(dep.Name) || spec.Name != nil && named(spec.Name.Name)) {
				set[dep] = true
			}
		}
	}
	return slices.Collect(maps.Keys(set))
}

// stripBodies empties a file's functions, and tells which imports it may still name.
func stripBodies(f *ast.File) func(string) bool {
	names := map[string]bool{".": true}
	ast.Inspect(f, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			n.List = nil
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				names[x.Name] = true
			}
		}
		return true
	})
	return func(name string) bool { return names[name] }
}
