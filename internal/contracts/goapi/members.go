package goapi

import (
	"go/types"
	"slices"
	"strings"
)

// A typeRecorder records one defined type and its members.
type typeRecorder struct {
	*recorder
	p     printer
	named *types.Named
	// owner is the declaration by which the API knows the type.
	owner *types.TypeName
}

func (r *recorder) recordType(obj *types.TypeName) {
	owner := r.publicName(obj)
	t := typeRecorder{r, r.printer(owner.Pkg().Path()), obj.Type().(*types.Named), owner}
	var shape string
	switch under := t.named.Underlying().(type) {
	case *types.Interface:
		shape = "interface"
		t.recordInterface(under)
	case *types.Struct:
		shape = t.recordStruct(under)
	default:
		shape = t.p.typ(under)
	}
	r.declare(fact{pkg: owner.Pkg().Path(), kind: isType, name: owner.Name(), value: t.p.parameters(t.named.TypeParams()) + " " + shape}, owner)
	if shape != "interface" {
		t.recordMethods()
	}
	switch t.named.Underlying().(type) {
	case *types.Struct, *types.Array:
		if canCompare(t.named) {
			r.add(t.part(isComparable, "", ""), owner)
		}
	}
}

func (t typeRecorder) part(kind, name, value string) fact {
	return fact{pkg: t.owner.Pkg().Path(), owner: t.owner.Name(), kind: kind, name: name, value: value}
}

// canCompare is types.Comparable, if the type arguments are.
func canCompare(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !canCompare(f.Type()) })
	case *types.Array:
		return canCompare(t.Elem())
	case *types.Slice, *types.Map, *types.Signature:
		return false
	}
	return true
}

// borrowed gives the foreign type that the type is defined by, or nil. Its members
// are not ours to list.
func (t typeRecorder) borrowed() types.Type {
	for named := t.named; named != nil && named.Obj().Pkg() != nil; {
		definition := t.syntax.definition(named.Obj())
		if t.p.foreignType(definition) {
			return definition
		}
		named, _ = types.Unalias(definition).(*types.Named)
	}
	return nil
}

func (t typeRecorder) recordInterface(iface *types.Interface) {
	methods, embeds := t.p.flatten(iface)
	if borrowed := t.borrowed(); borrowed != nil {
		methods, embeds = nil, []types.Type{borrowed}
	}
	for _, m := range methods {
		t.recordMethod(m, m.Signature(), "")
	}
	for _, e := range embeds {
		t.add(t.part(isEmbeds, t.p.typ(e), ""), t.owner)
	}
	if terms := t.p.terms(iface); terms != nil {
		t.add(t.part(isTerms, "", " "+strings.Join(terms, "; ")), t.owner)
	}
	if slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
		t.add(t.part(isSealed, "", ""), t.owner)
	}
}

func (t typeRecorder) recordMethods() {
	ofValue := types.NewMethodSet(t.named)
	for selected := range types.NewMethodSet(types.NewPointer(t.named)).Methods() {
		m, star := selected.Obj().(*types.Func), ""
		if ofValue.Lookup(m.Pkg(), m.Name()) == nil {
			star = "*"
		}
		if !t.foreign(m.Pkg()) {
			t.recordMethod(m, m.Signature(), star)
		}
	}
}

func (t typeRecorder) recordMethod(m *types.Func, sig *types.Signature, star string) {
	if !m.Exported() {
		return
	}
	f := t.part(isMethod, m.Name(), t.p.function(sig))
	if f.star = star; m.Pkg() == nil { // that of error, which has no position
		t.add(f, t.owner)
	} else {
		t.declare(f, m)
	}
}

// A level is a struct whose fields the type has, directly or by embedding.
type level struct {
	fields *types.Struct
	form   string
	// star is "*" if the way to it leads through a pointer.
	star string
}

// recordStruct records the fields, and gives the type's shape.
func (t typeRecorder) recordStruct(top *types.Struct) string {
	if borrowed := t.borrowed(); borrowed != nil {
		return t.p.typ(borrowed)
	}
	seen := map[types.Type]bool{t.named: true}
	for queue := []level{{fields: top}}; len(queue) > 0; queue = queue[1:] {
		for i := range queue[0].fields.NumFields() {
			inner, ok := t.recordField(queue[0], i)
			if ok && !seen[inner.origin] {
				seen[inner.origin], queue = true, append(queue, inner.level)
			}
		}
	}
	return "struct"
}

type embedding struct {
	level
	origin types.Type
}

// recordField records a field, and gives the own struct that it embeds, if it does.
func (t typeRecorder) recordField(in level, i int) (embedding, bool) {
	v := in.fields.Field(i)
	f := t.part(isField, v.Name(), "")
	f.form, f.tag = in.form, quoteTag(in.fields.Tag(i))
	base, star := v.Type(), in.star
	if pointer, ok := types.Unalias(base).(*types.Pointer); ok {
		base, star = pointer.Elem(), "*"
	}
	if v.Embedded() && t.p.foreignType(base) && t.recordEmbeds(f, v, base, star) {
		return embedding{}, false
	}
	if v.Embedded() && f.form == "" {
		f.form = embedded
	}
	if selected, _, _ := types.LookupFieldOrMethod(t.named, true, v.Pkg(), v.Name()); v.Exported() && selected == v {
		f.value = " " + t.p.typ(v.Type())
		t.declare(f, v)
	}
	inner, ok := base.Underlying().(*types.Struct)
	if named, is := types.Unalias(base).(*types.Named); is {
		base = named.Origin()
	}
	return embedding{level{inner, promoted, star}, base}, ok && v.Embedded() && !t.p.foreignType(base)
}

// recordEmbeds records what a foreign type promotes as one fact. It reports
// whether that says all there is to say of the field.
func (t typeRecorder) recordEmbeds(field fact, v *types.Var, base types.Type, star string) bool {
	f := t.part(isEmbeds, t.p.typ(base), "")
	name, _, _ := strings.Cut(f.name, "[")
	whole := field.form == "" && strings.HasSuffix(name, "."+v.Name())
	if f.star, f.tag = star, field.tag; !whole {
		f.form = promoted
	}
	if !t.facts.has(f.key()) { // the outermost counts
		t.add(f, v)
	}
	return whole
}
