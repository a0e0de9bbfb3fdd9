package orphan

import (
	"strconv"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A graph links files to the project's packages that they import.
type graph struct {
	packages  map[string]*source.Package // by import path
	files     map[*source.File]*node
	importers map[*source.Package][]importer
	// linked has the names that assembly and //go:linkname refer to, by import path.
	linked map[reference]bool
}

type node struct {
	imports []*source.Package
	uses    func() uses
}

// An importer is a file that can refer to a package's names.
type importer struct {
	file *source.File
	// qualifier is "" where the names need none.
	qualifier string
}

func newGraph(packages []*source.Package) *graph {
	g := &graph{
		packages:  map[string]*source.Package{},
		files:     map[*source.File]*node{},
		importers: map[*source.Package][]importer{},
		linked:    map[reference]bool{},
	}
	for _, pkg := range packages {
		g.packages[pkg.ImportPath] = pkg
		g.linkAssembly(pkg)
	}
	g.add(source.Files(packages))
	return g
}

func (g *graph) add(files []*source.File) {
	source.Parse(files)
	for _, file := range files {
		g.files[file] = &node{uses: sync.OnceValue(func() uses { return usesIn(file) })}
		g.linkDirectives(file)
		if file.Err() != nil {
			g.guessImports(file)
			continue
		}
		for _, spec := range file.Syntax().Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			switch pkg := g.packages[path]; {
			case pkg == nil:
			case spec.Name == nil:
				g.link(file, pkg, pkg.Name())
			default:
				g.link(file, pkg, strings.TrimPrefix(spec.Name.Name, "."))
			}
		}
	}
}

// guessImports takes a file that does not parse to import every package whose
// path it spells, so that a typing error does not make orphans.
func (g *graph) guessImports(file *source.File) {
	for word := range strings.FieldsFuncSeq(string(file.Text()), func(r rune) bool { return r <= ' ' || r == '"' || r == '`' }) {
		if pkg := g.packages[word]; pkg != nil {
			g.link(file, pkg, "")
		}
	}
}

func (g *graph) link(file *source.File, pkg *source.Package, qualifier string) {
	g.files[file].imports = append(g.files[file].imports, pkg)
	g.importers[pkg] = append(g.importers[pkg], importer{file, qualifier})
}

// reach gives the packages that the roots lead to. The tests of a package are
// followed only once something else has reached it.
func (g *graph) reach(packages []*source.Package, files []*source.File) map[*source.Package]bool {
	for _, file := range files {
		packages = append(packages, g.files[file].imports...)
	}
	live := map[*source.Package]bool{}
	for i := 0; i < len(packages); i++ {
		if pkg := packages[i]; !live[pkg] {
			live[pkg] = true
			for _, file := range pkg.Files {
				packages = append(packages, g.files[file].imports...)
			}
		}
	}
	return live
}
