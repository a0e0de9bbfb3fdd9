package orphan

import (
	"go/token"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// A ledger answers who uses the names of one live package. It reads a file's
// uses only when those before it have not settled the question.
type ledger struct {
	graph *graph
	pkg   *source.Package
	// own are the files with the package's clause, tests last.
	own []*source.File
	// open says that code which we cannot see may use the exported names.
	open bool
}

func (s *survey) unusedIn(pkg *source.Package) []finding.Finding {
	l := ledger{graph: s.graph, pkg: pkg, open: s.isOpen(pkg)}
	name := pkg.Name()
	for _, test := range []bool{false, true} {
		for _, file := range pkg.Files {
			if file.Test == test && (file.Syntax().Name.Name == name || file.Err() != nil) {
				l.own = append(l.own, file)
			}
		}
	}
	var found []finding.Finding
	for _, file := range members(pkg) {
		if s.scope.Judges(file) && file.Err() == nil {
			found = append(found, l.judge(file)...)
		}
	}
	return found
}

func (s *survey) isOpen(pkg *source.Package) bool {
	if pkg.Name() != "main" {
		return pkg.Importable() || glob.Any(s.Roots, pkg.Rel())
	}
	// A main package without a main function is a plugin.
	return !slices.ContainsFunc(members(pkg), func(file *source.File) bool {
		return slices.ContainsFunc(declarations(file), func(d declaration) bool { return d.ident.Name == "main" })
	})
}

func (l ledger) judge(file *source.File) []finding.Finding {
	declared := declarations(file)
	if l.open && slices.ContainsFunc(declared, func(d declaration) bool { return d.ident.IsExported() }) {
		return nil
	}
	if len(declared) > 0 && !actsAlone(file, declared) && !l.usedElsewhere(file, declared) {
		return []finding.Finding{{
			Place:   file.At(file.Syntax().Package),
			Metric:  "file",
			Message: "file " + file.Name() + " declares nothing that another file uses",
			Remedy:  "delete the file",
		}}
	}
	return l.unusedNames(declared)
}

// unusedNames leaves unexported names to staticcheck's U1000, which has types.
func (l ledger) unusedNames(declared []declaration) []finding.Finding {
	var found []finding.Finding
	for _, group := range groups(declared) {
		exported := slices.DeleteFunc(slices.Clone(group), func(d declaration) bool { return !d.ident.IsExported() })
		if len(exported) == 0 || slices.ContainsFunc(group, l.used) {
			continue
		}
		for _, d := range exported {
			found = append(found, finding.Finding{
				Place:   d.file.At(d.ident.Pos()),
				Symbol:  d.ident.Name,
				Metric:  "name",
				Message: "exported " + kinds[d.kind] + " " + d.ident.Name + " is never used",
				Remedy:  "delete it: no other module can import this package",
			})
		}
	}
	return found
}

var kinds = map[token.Token]string{token.FUNC: "function", token.TYPE: "type", token.CONST: "constant", token.VAR: "variable"}

func (l ledger) used(d declaration) bool {
	return l.mentions(d.file, d, plainly) || l.usedOutside(d) ||
		slices.ContainsFunc(l.own, func(file *source.File) bool { return l.mentions(file, d, plainly) })
}

// usedElsewhere reports whether another file uses any of a file's declarations.
func (l ledger) usedElsewhere(file *source.File, declared []declaration) bool {
	return slices.ContainsFunc(l.own, func(other *source.File) bool {
		return other != file && slices.ContainsFunc(declared, func(d declaration) bool {
			// A build-tag twin that declares the name too uses its own.
			return l.mentions(other, d, plainly|byItself) && !l.mentions(other, d, declaring)
		})
	}) || slices.ContainsFunc(declared, l.usedOutside)
}

func (l ledger) usedOutside(d declaration) bool {
	return d.pinned || l.graph.linked[reference{l.pkg.ImportPath, d.ident.Name}] ||
		d.ident.IsExported() && slices.ContainsFunc(l.graph.importers[l.pkg], func(by importer) bool {
			return l.graph.files[by.file].uses()[reference{by.qualifier, d.ident.Name}] != 0
		})
}

func (l ledger) mentions(file *source.File, d declaration, how manner) bool {
	if how&plainly != 0 && (d.kind == token.CONST || d.kind == token.VAR) {
		how |= asKey
	}
	return l.graph.files[file].uses()[reference{name: d.ident.Name}]&how != 0
}
