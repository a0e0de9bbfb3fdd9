package driver

import (
	"encoding/json"
	"go/types"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"
)

// A factTable has the facts that a package states about itself and about its
// exported objects, by the object's name; "" is the package. Facts are JSON
// because gob's bytes depend on what else the process has encoded.
type factTable map[string]map[string]json.RawMessage

// factID is the second key of a table.
func factID(path objectpath.Path, t reflect.Type) string {
	return t.String() + " " + string(path)
}

// A factKey has no object for a fact about the package.
type factKey struct {
	obj types.Object
	typ reflect.Type
}

// A factStore serves the analyzers of one package. Facts about another package
// are looked up in that package's table when they are asked for, and are never
// copied from importer to importer.
type factStore struct {
	world   *world
	payload func(path string) (*payload, error)
	// mentioned are the objects of other packages that the source names.
	mentioned func() []types.Object

	mu      sync.Mutex
	own     map[factKey]analysis.Fact
	encoder objectpath.Encoder
	err     error
}

func newFactStore(w *world, payload func(string) (*payload, error)) *factStore {
	return &factStore{world: w, payload: payload, own: map[factKey]analysis.Fact{}, mentioned: sync.OnceValue(func() []types.Object {
		var objects []types.Object
		seen := map[types.Object]bool{}
		for _, obj := range w.info.Uses {
			if pkg := obj.Pkg(); pkg != nil && pkg != w.pkg && !seen[origin(obj)] {
				seen[origin(obj)] = true
				objects = append(objects, origin(obj))
			}
		}
		return objects
	})}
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

// serve gives a pass its functions for facts. "All" facts are those of the
// package, its imports and the objects that it mentions, since an analyzer
// has no way to meet others.
func (s *factStore) serve(pass *analysis.Pass) {
	pass.ImportObjectFact = func(obj types.Object, fact analysis.Fact) bool { return s.get(obj.Pkg(), obj, fact) }
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool { return s.get(pkg, nil, fact) }
	pass.ExportObjectFact = s.put
	pass.ExportPackageFact = func(fact analysis.Fact) { s.put(nil, fact) }
	pass.AllObjectFacts = func() (all []analysis.ObjectFact) {
		for _, like := range pass.Analyzer.FactTypes {
			all = append(all, s.objectFacts(reflect.TypeOf(like))...)
		}
		return all
	}
	pass.AllPackageFacts = func() (all []analysis.PackageFact) {
		for _, like := range pass.Analyzer.FactTypes {
			for _, pkg := range append(slices.Clip(pass.Pkg.Imports()), pass.Pkg) {
				if fact := newFact(reflect.TypeOf(like)); s.get(pkg, nil, fact) {
					all = append(all, analysis.PackageFact{Package: pkg, Fact: fact})
				}
			}
		}
		return all
	}
}

func newFact(t reflect.Type) analysis.Fact { return reflect.New(t.Elem()).Interface().(analysis.Fact) }

func (s *factStore) objectFacts(t reflect.Type) (all []analysis.ObjectFact) {
	for _, obj := range s.mentioned() {
		if fact := newFact(t); s.get(obj.Pkg(), obj, fact) {
			all = append(all, analysis.ObjectFact{Object: obj, Fact: fact})
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, fact := range s.own {
		if key.typ == t && key.obj != nil {
			all = append(all, analysis.ObjectFact{Object: key.obj, Fact: fact})
		}
	}
	return all
}

func (s *factStore) put(obj types.Object, fact analysis.Fact) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.own[factKey{obj, reflect.TypeOf(fact)}] = fact
}

// get copies into fact what is known of obj, or of pkg if obj is nil.
func (s *factStore) get(pkg *types.Package, obj types.Object, fact analysis.Fact) bool {
	if pkg == nil || pkg == types.Unsafe || obj != origin(obj) {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if pkg == s.world.pkg {
		known, ok := s.own[factKey{obj, reflect.TypeOf(fact)}]
		if ok {
			reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(known).Elem())
		}
		return ok
	}
	p, err := s.payload(pkg.Path())
	if err != nil {
		s.err = err
		return false
	}
	// Finding a path can mean a search of the package, so the name is tried first.
	named := p.facts[nameOf(obj)]
	if named == nil {
		return false
	}
	path, _ := s.pathOf(obj) // without one, the table has no fact about it
	return json.Unmarshal(named[factID(path, reflect.TypeOf(fact))], fact) == nil
}

func nameOf(obj types.Object) string {
	if obj == nil {
		return ""
	}
	return obj.Name()
}

func (s *factStore) pathOf(obj types.Object) (objectpath.Path, bool) {
	if obj == nil {
		return "", true
	}
	path, err := s.encoder.For(obj)
	return path, err == nil
}

// table gives the facts that an importer could ask for.
func (s *factStore) table() factTable {
	table := factTable{}
	for key, fact := range s.own {
		if !visible(key.obj) {
			continue
		}
		path, ok := s.pathOf(key.obj)
		if !ok {
			continue
		}
		name := nameOf(key.obj)
		if table[name] == nil {
			table[name] = map[string]json.RawMessage{}
		}
		table[name][factID(path, key.typ)], _ = json.Marshal(fact) // plain structs, as gob needs them too
	}
	return table
}

// visible reports whether an importer could meet obj: by its name, or as a
// parameter of what it calls.
func visible(obj types.Object) bool {
	v, isVar := obj.(*types.Var)
	return obj == nil || obj.Exported() || isVar && v.Kind() == types.ParamVar
}
