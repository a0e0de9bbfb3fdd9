package driver

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A factSource has the facts of a package's dependencies. They are looked up in
// each one's table when asked for, and not copied from importer to importer.
type factSource interface {
	// table gives nil if there is none.
	table(path string, producer cache.Key) *factTable
	// dependencies gives the sorted paths of all that the package imports, directly or not.
	dependencies() []string
	// whole gives a dependency, with as many of its declarations as can be had.
	whole(path string) (pkg *types.Package, direct bool, err error)
}

// A factKey has no object for a fact about the package.
type factKey struct {
	obj types.Object
	typ reflect.Type
}

// A factView gives one analyzer its facts.
type factView struct {
	*runner
	// producer is nil for an analyzer that declares no facts.
	producer *Producer
	out      *Output
	// err is why some imported facts could not be read. It fails the analyzer.
	err error
}

func (v *factView) serve(pass *analysis.Pass) {
	pass.ImportObjectFact = func(obj types.Object, fact analysis.Fact) bool { return v.get(obj.Pkg(), obj, fact) }
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool { return v.get(pkg, nil, fact) }
	pass.ExportObjectFact = func(obj types.Object, fact analysis.Fact) { v.out.facts[factKey{obj, reflect.TypeOf(fact)}] = fact }
	pass.ExportPackageFact = func(fact analysis.Fact) { pass.ExportObjectFact(nil, fact) }
	pass.AllObjectFacts = v.allObjectFacts
	pass.AllPackageFacts = v.allPackageFacts
}

// get copies into fact what is known of obj, or of pkg if obj is nil.
func (v *factView) get(pkg *types.Package, obj types.Object, fact analysis.Fact) bool {
	known := v.out.facts[factKey{obj, reflect.TypeOf(fact)}]
	if pkg != v.base.Pkg {
		known = nil
		for _, f := range v.imported(pkg, obj) {
			if reflect.TypeOf(f) == reflect.TypeOf(fact) {
				known = f
			}
		}
	}

	if known == nil {
		return false
	}
	reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(known).Elem())
	return true
}

// imported gives the facts about an object of another package, or about that
// package if obj is nil.
func (v *factView) imported(pkg *types.Package, obj types.Object) []analysis.Fact {
	if pkg == nil || obj != origin(obj) {
		return nil
	}
	// Finding a path can mean a search of the package, so the name is tried first.
	named := v.factsOf(pkg.Path())[nameOf(obj)]
	if named == nil {
		return nil
	}

	path, ok := v.objects.pathOf(obj)
	var facts []analysis.Fact
	for _, f := range named {
		if ok && f.Path == path {
			facts = append(facts, f.fact)
		}
	}
	return facts
}

// factsOf gives a dependency's facts, by the name of their object.
func (v *factView) factsOf(path string) map[string][]storedFact {
	if v.producer == nil {
		return nil
	}
	facts, err := v.imports.table(path, v.producer.Key).decode(v.producer)
	v.keep(err)
	return facts
}

// keep holds an error until the analyzer has run, since a pass cannot return one.
func (v *factView) keep(err error) {
	if err != nil {
		v.err = err
	}
}

// shallow reports whether the analyzer can do with the facts about what the
// source names. That spares decoding every dependency for every package.
func (v *factView) shallow() bool { return v.producer == nil || v.producer.Shallow }

func (v *factView) allPackageFacts() []analysis.PackageFact {
	packages := v.base.Pkg.Imports()
	if !v.shallow() {
		var err error
		packages, err = v.dependenciesWith(func(name string) bool { return name == "" })
		v.keep(err)
	}

	var all []analysis.PackageFact
	for _, pkg := range packages {
		for _, fact := range v.imported(pkg, nil) {
			all = append(all, analysis.PackageFact{Package: pkg, Fact: fact})
		}
	}
	for key, fact := range v.out.facts {
		if key.obj == nil {
			all = append(all, analysis.PackageFact{Package: v.base.Pkg, Fact: fact})
		}
	}
	return all
}

func (v *factView) allObjectFacts() []analysis.ObjectFact {
	var all []analysis.ObjectFact
	for key, fact := range v.out.facts {
		if key.obj != nil {
			all = append(all, analysis.ObjectFact{Object: key.obj, Fact: fact})
		}
	}

	if v.shallow() {
		for _, obj := range v.objects.mentioned() {
			for _, fact := range v.imported(obj.Pkg(), obj) {
				all = append(all, analysis.ObjectFact{Object: obj, Fact: fact})
			}
		}
		return all
	}

	packages, err := v.dependenciesWith(func(name string) bool { return name != "" })
	v.keep(err)
	for _, pkg := range packages {
		all = append(all, objectFacts(pkg, v.factsOf(pkg.Path()))...)
	}
	slices.SortStableFunc(all, func(a, b analysis.ObjectFact) int { return cmp.Compare(a.Object.Pos(), b.Object.Pos()) })
	return all
}

// objectFacts finds the objects that a package's facts are about. It passes over
// those that the package's API does not reach, as go vet does.
func objectFacts(pkg *types.Package, byName map[string][]storedFact) []analysis.ObjectFact {
	var all []analysis.ObjectFact
	for _, facts := range byName {
		for _, f := range facts {
			if obj, err := objectpath.Object(pkg, f.Path); err == nil {
				all = append(all, analysis.ObjectFact{Object: obj, Fact: f.fact})
			}
		}
	}
	return all
}

// dependenciesWith gives the dependencies that have a fact under a wanted name.
func (v *factView) dependenciesWith(wanted func(name string) bool) ([]*types.Package, error) {
	var packages []*types.Package
	for _, path := range v.imports.dependencies() {
		if !hasKey(v.factsOf(path), wanted) {
			continue
		}
		pkg, direct, err := v.imports.whole(path)
		if err != nil {
			return nil, err
		}
		if !direct { // so its types are in no key
			v.out.reach = max(v.out.reach, reachImports)
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

func hasKey(facts map[string][]storedFact, wanted func(string) bool) bool {
	for name := range facts {
		if wanted(name) {
			return true
		}
	}
	return false
}

// An objectIndex knows the objects that one package sees.
type objectIndex struct {
	pkg *types.Package
	// mentioned gives the objects of other packages that the source names.
	mentioned func() []types.Object

	mu      sync.Mutex
	encoder objectpath.Encoder
}

func newObjectIndex(pkg *types.Package, info *types.Info) *objectIndex {
	return &objectIndex{pkg: pkg, mentioned: sync.OnceValue(func() []types.Object {
		var objects []types.Object
		seen := map[types.Object]bool{}
		for _, obj := range info.Uses {
			if obj = origin(obj); obj.Pkg() != pkg && obj.Pkg() != nil && !seen[obj] {
				seen[obj] = true
				objects = append(objects, obj)
			}
		}
		return objects
	})}
}

func (x *objectIndex) pathOf(obj types.Object) (objectpath.Path, bool) {
	if obj == nil {
		return "", true
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	path, err := x.encoder.For(obj)
	return path, err == nil
}

// exportable gives those of a package's facts that an importer could ask for.
func (x *objectIndex) exportable(p *Producer, facts map[factKey]analysis.Fact) []storedFact {
	var stored []storedFact
	for key, fact := range facts {
		if p.Shallow && !exposed(key.obj) {
			continue
		}
		if path, ok := x.pathOf(key.obj); ok {
			stored = append(stored, storedFact{Name: nameOf(key.obj), Path: path, Type: key.typ.String(), fact: fact})
		}
	}
	return stored
}

// exposed reports whether an importer could name obj, or pass it an argument.
func exposed(obj types.Object) bool {
	v, isVar := obj.(*types.Var)
	return obj == nil || obj.Exported() || isVar && v.Kind() == types.ParamVar
}

func origin(obj types.Object) types.Object {
	switch obj := obj.(type) {
	case *types.Func:
		return obj.Origin()
	case *types.Var:
		return obj.Origin()
	}
	return obj
}

// nameOf gives "" for the package itself, and for nothing else.
func nameOf(obj types.Object) string {
	if obj == nil {
		return ""
	}
	return "." + obj.Name()
}
