package goimports

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// directories remembers the package-level names of each directory.
type directories struct {
	names sync.Map
}

// needsRepair reports whether a file may have an import to add, to remove or to name.
func (d *directories) needsRepair(filename string, text []byte) bool {
	file, err := parser.ParseFile(token.NewFileSet(), filename, text, 0)
	if err != nil {
		return true
	}

	qualifiers := qualifiersOf(file)
	for _, spec := range file.Imports {
		name := importName(spec)
		if name != "_" && name != "." && name != "C" && !qualifiers[name] {
			return true
		}
		delete(qualifiers, name)
	}

	// What is left must be declared in another file of the package.
	for name := range qualifiers {
		if !d.declared(filepath.Dir(filename))[file.Name.Name+"."+name] {
			return true
		}
	}
	return false
}

// qualifiersOf gives each x of an x.Exported that the file does not declare.
func qualifiersOf(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for node := range ast.Preorder(file) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok || !selector.Sel.IsExported() {
			continue
		}
		if x, ok := selector.X.(*ast.Ident); ok && x.Obj == nil {
			names[x.Name] = true
		}
	}
	return names
}

var (
	majorVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/v[0-9]+$`) })
	identifier   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_]*`) })
)

// importName gives the name of an import, or else the one that goimports expects of its path.
func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	base := path.Base(majorVersion().ReplaceAllString(strings.Trim(spec.Path.Value, "\"`"), ""))
	return identifier().FindString(strings.TrimPrefix(base, "go-"))
}

// declared gives "package.name" for what the Go files in dir declare.
func (d *directories) declared(dir string) map[string]bool {
	load, _ := d.names.LoadOrStore(dir, sync.OnceValue(func() map[string]bool { return declarations(dir) }))
	return load.(func() map[string]bool)()
}

// declarations leaves out what it cannot read, so that the library decides there.
func declarations(dir string) map[string]bool {
	names := map[string]bool{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, 0)
		if err != nil {
			continue
		}
		for name := range file.Scope.Objects {
			names[file.Name.Name+"."+name] = true
		}
	}
	return names
}
