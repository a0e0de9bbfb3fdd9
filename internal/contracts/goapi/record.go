package goapi

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/typeload"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// A recorder turns checked packages into facts.
type recorder struct {
	facts  facts
	fset   *token.FileSet
	loaded map[string]typeload.Package
	syntax *syntax
	// public are the importable packages.
	public map[*types.Package]bool
	// aliases are the public names of types that have no other.
	aliases map[*types.TypeName]*types.TypeName
	// exposed are the own types that the API leads to, in the order they were met.
	exposed []*types.TypeName
	met     map[*types.TypeName]bool
}

// record adds the facts of the roots, and of the own types that they expose.
func record(into facts, fset *token.FileSet, loaded map[string]typeload.Package, roots []string) {
	r := &recorder{facts: into, fset: fset, loaded: loaded, syntax: index(fset, loaded),
		public: map[*types.Package]bool{}, aliases: map[*types.TypeName]*types.TypeName{}, met: map[*types.TypeName]bool{}}
	var exported []types.Object
	for _, path := range slices.Sorted(slices.Values(roots)) {
		pkg, built := loaded[path]
		if !built || pkg.Types.Name() == "main" {
			continue
		}
		r.public[pkg.Types] = true
		r.recordPackage(pkg)
		for _, name := range pkg.Types.Scope().Names() {
			if token.IsExported(name) {
				exported = append(exported, pkg.Types.Scope().Lookup(name))
			}
		}
	}

	for _, obj := range exported {
		r.adoptAlias(obj)
	}

	for _, obj := range exported {
		r.recordObject(obj)
	}

	for i := 0; i < len(r.exposed); i++ { // it grows
		r.recordType(r.exposed[i])
	}
	r.recordImplementations()
}

func (r *recorder) foreign(pkg *types.Package) bool {
	return pkg != nil && r.loaded[pkg.Path()].Syntax == nil
}

// adoptAlias lets an exported alias stand for an unexported or internal type, so
// that moving the type behind the alias changes nothing.
func (r *recorder) adoptAlias(obj types.Object) {
	alias, _ := obj.Type().(*types.Alias)
	named, _ := types.Unalias(obj.Type()).(*types.Named)
	if alias == nil || alias.Obj() != obj || named == nil || named.TypeArgs().Len()+alias.TypeParams().Len() > 0 {
		return
	}
	target := named.Obj()
	if pkg := target.Pkg(); pkg != nil && !r.foreign(pkg) && (!target.Exported() || !r.public[pkg]) && r.aliases[target] == nil {
		r.aliases[target] = alias.Obj()
	}
}

// publicName gives the declaration by which the API knows a type.
func (r *recorder) publicName(t *types.TypeName) *types.TypeName {
	if alias := r.aliases[t]; alias != nil {
		return alias
	}
	return t
}

func refOf(obj types.Object) ref { return ref{obj.Pkg().Path(), obj.Name()} }

// printer spells types for the facts of pkg, and notes the own ones as exposed.
func (r *recorder) printer(pkg string) printer {
	return printer{foreign: r.foreign, name: func(t *types.TypeName) string {
		switch {
		case r.foreign(t.Pkg()) && !forwards(t):
			return refOf(t).in(pkg)
		case t.IsAlias():
			return ""
		case t.Pkg() == nil:
			return t.Name()
		}
		r.expose(t)
		return refOf(r.publicName(t)).in(pkg)
	}}
}

// forwards reports whether a dependency's alias only leads to another public name.
// One in the standard library keeps its own, since its target may change with Go.
func forwards(t *types.TypeName) bool {
	alias, ok := t.Type().(*types.Alias)
	if host, _, _ := strings.Cut(t.Pkg().Path(), "/"); !ok || !strings.Contains(host, ".") {
		return false
	}
	target, ok := alias.Rhs().(interface{ Obj() *types.TypeName })
	return ok && target.Obj().Exported() && !internal(target.Obj().Pkg().Path())
}

func (r *recorder) expose(t *types.TypeName) {
	if !r.met[t] {
		r.met[t], r.exposed = true, append(r.exposed, t)
	}
}

// add records a fact about the declaration of obj.
func (r *recorder) add(f fact, obj types.Object) {
	if strings.Contains(f.value, fromC) && f.kind != isConst {
		f.value += r.syntax.namesFromC(obj)
	}
	r.facts[f.key()] = placed{f, finding.At(r.fset, obj.Pos())}
}

// declare is add for a name, which may be deprecated.
func (r *recorder) declare(f fact, obj types.Object) {
	r.add(f, obj)
	r.addDeprecation(f, obj)
}

func (r *recorder) addDeprecation(f fact, obj types.Object) {
	if r.syntax.declarations[obj.Pos()].deprecated {
		r.add(fact{pkg: f.pkg, owner: f.owner, kind: isDeprecated, name: f.name}, obj)
	}
}

func (r *recorder) recordPackage(pkg typeload.Package) {
	for _, file := range slices.Backward(pkg.Syntax) {
		clause := types.NewLabel(file.Name.Pos(), pkg.Types, file.Name.Name) // for its position
		r.add(fact{pkg: pkg.Types.Path(), kind: isPackage, value: " " + pkg.Types.Name()}, clause)
		if deprecates(file.Doc) {
			r.add(fact{pkg: pkg.Types.Path(), kind: isDeprecated, name: isPackage}, clause)
		}
	}
}

func (r *recorder) recordObject(obj types.Object) {
	f := fact{pkg: obj.Pkg().Path(), name: obj.Name()}
	p := r.printer(f.pkg)
	switch obj := obj.(type) {
	case *types.Const:
		f.kind, f.value = isConst, " "+p.typ(obj.Type())+" = "+r.syntax.constant(obj)
	case *types.Var:
		f.kind, f.value = isVar, " "+p.typ(obj.Type())
	case *types.Func:
		f.kind, f.value = isFunc, p.function(obj.Signature())
	default:
		if named, ok := types.Unalias(obj.Type()).(*types.Named); ok && r.publicName(named.Obj()) == obj {
			r.expose(named.Obj())
			return
		}
		alias := obj.Type().(*types.Alias)
		f.kind, f.value = isType, p.parameters(alias.TypeParams())+" = "+p.typ(alias)
	}
	r.declare(f, obj)
}
