package orphan

import (
	"slices"

	"github.com/qualitygate/qualitygate/analyzers/internal/cycle"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// Files and names are checked alike. Each has an edge to each of its users, and a
// root has an edge to a stand-in for the outside. What is left without an edge
// that leads out of its cycle is an orphan. So code that only an orphan uses
// draws no finding until that orphan is deleted.

// A livePackage is a package that some root imports.
type livePackage struct {
	*source.Package
	graph *graph
	// own are the files with the package's clause, tests last.
	own []*source.File
	// checked are those of them that may draw a finding.
	checked []*source.File
	// open says that code which we cannot see may use the exported names.
	open bool
}

// orphansIn gives the orphan files and names of a live package.
func (s *scan) orphansIn(pkg *source.Package) []finding.Finding {
	p := livePackage{Package: pkg, graph: s.graph, open: s.isOpen(pkg)}
	name := pkg.Name()
	for _, test := range []bool{false, true} {
		for _, file := range pkg.Files {
			if file.Test == test && (file.Syntax().Name.Name == name || file.Err() != nil) {
				p.own = append(p.own, file)
			}
		}
	}
	p.checked = slices.DeleteFunc(members(pkg), func(file *source.File) bool { return !s.scope.Checks(file) || file.Err() != nil })

	var found []finding.Finding
	var rest []*source.File
	cycles := cycle.NewFinder(p.fileUsers())
	for _, file := range p.checked {
		if c := cycles.Component(file); c.Closed {
			found = append(found, orphanFile(file, c.Nodes))
		} else {
			rest = append(rest, file)
		}
	}
	return append(found, p.orphanNames(rest)...)
}

func (s *scan) isOpen(pkg *source.Package) bool {
	if pkg.Name() != "main" {
		return pkg.Importable() && !s.Exported || glob.Any(s.Roots, pkg.Rel())
	}
	// A main package without a main function is a plugin.
	return !slices.ContainsFunc(members(pkg), func(file *source.File) bool {
		return slices.ContainsFunc(declarations(file), func(d declaration) bool { return d.ident.Name == "main" })
	})
}

// fileUsers returns the edges of the graph of files, in which nil is the outside.
func (p livePackage) fileUsers() func(*source.File) []*source.File {
	mayBeOrphan := map[*source.File]bool{}
	for _, file := range p.checked {
		mayBeOrphan[file] = !p.isRoot(file)
	}

	return func(file *source.File) []*source.File {
		if file == nil {
			return nil
		}
		if !mayBeOrphan[file] {
			return []*source.File{nil}
		}

		var users []*source.File
		declared := declarations(file)
		for _, other := range p.own {
			if other == file || !p.usesAny(other, declared) {
				continue
			}
			users = append(users, other)
			if !mayBeOrphan[other] {
				break // that settles it, and finding a file's uses is costly
			}
		}
		return users
	}
}

// isRoot reports whether a file is needed even if no other file of its package uses it.
func (p livePackage) isRoot(file *source.File) bool {
	declared := declarations(file)
	return len(declared) == 0 ||
		p.open && slices.ContainsFunc(declared, declaration.exported) ||
		actsAlone(file, declared) ||
		slices.ContainsFunc(declared, p.usedOutside)
}

func (p livePackage) usesAny(file *source.File, declared []declaration) bool {
	uses := p.graph.files[file].uses()
	return slices.ContainsFunc(declared, func(d declaration) bool {
		how := uses[reference{name: d.ident.Name}]
		// A build-tag twin that declares the name too uses its own.
		return how&declaring == 0 && d.usedBy(how)
	})
}

func (p livePackage) usedOutside(d declaration) bool {
	if d.pinned || p.graph.linked[reference{p.ImportPath, d.ident.Name}] {
		return true
	}
	return d.exported() && slices.ContainsFunc(p.graph.importers[p.Package], func(by importer) bool {
		return p.graph.files[by.file].uses()[reference{by.qualifier, d.ident.Name}] != 0
	})
}

// orphanFile reports a file, which is one of the files in a cycle.
func orphanFile(file *source.File, together []*source.File) finding.Finding {
	f := finding.Finding{
		Place:   file.At(file.Syntax().Package),
		Metric:  "file",
		Message: "file " + file.Name() + " declares nothing that another file uses",
		Remedy:  "delete the file",
	}
	if len(together) == 1 {
		return f
	}

	var names []string
	for _, other := range together {
		names = append(names, other.Name())
	}
	f.Message, f.Remedy = "file "+file.Name()+usedOnlyWith(file.Name(), names), "delete them together"
	return f
}
