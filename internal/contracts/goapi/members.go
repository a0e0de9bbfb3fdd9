package goapi

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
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
		shape = t.recordStruct()
	default:
		shape = t.p.typ(under)
	}
	r.declare(fact{pkg: owner.Pkg().Path(), kind: isType, name: owner.Name(), value: t.p.parameters(t.named.TypeParams()) + " " + shape}, owner)
	if shape != "interface" {
		t.recordMethods()
	}
	switch t.named.Underlying().(type) {
	case *types.Struct, *types.Array:
		if needed := map[string]bool{}; canCompare(t.named, needed) {
			r.add(t.part(isComparable, "", condition(needed)), owner)
		}
	}
}

func (t typeRecorder) part(kind, name, value string) fact {
	return fact{pkg: t.owner.Pkg().Path(), owner: t.owner.Name(), kind: kind, name: name, value: value}
}

// canCompare is types.Comparable, if the arguments are for the type parameters
// that it adds to needed.
func canCompare(t types.Type, needed map[string]bool) bool {
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok && !types.Comparable(parameter) {
		needed["$"+strconv.Itoa(parameter.Index())] = true
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !canCompare(f.Type(), needed) })
	case *types.Array:
		return canCompare(t.Elem(), needed)
	case *types.Slice, *types.Map, *types.Signature:
		return false
	}
	return true
}

// condition spells on which type parameters it depends that a type is comparable.
func condition(needed map[string]bool) string {
	if len(needed) == 0 {
		return ""
	}
	return " if " + strings.Join(slices.Sorted(maps.Keys(needed)), " is and ") + " is"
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
		t.recordMethod(m, "")
	}
	for _, e := range embeds {
		t.add(t.part(isEmbeds, t.p.typ(e), ""), t.owner)
	}
	if terms := t.p.terms(iface); terms != nil {
		t.add(t.part(isTerms, "", " "+strings.Join(terms, "; ")), t.owner)
	}
	if seals(iface) {
		t.add(t.part(isSealed, "", ""), t.owner)
	}
}

// seals reports whether an interface has a method that other packages cannot declare.
func seals(iface *types.Interface) bool {
	return slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool { return !m.Exported() })
}

func (t typeRecorder) recordMethods() {
	ofValue := types.NewMethodSet(t.named)
	for selected := range types.NewMethodSet(types.NewPointer(t.named)).Methods() {
		m, star := selected.Obj().(*types.Func), ""
		if ofValue.Lookup(m.Pkg(), m.Name()) == nil {
			star = "*"
		}
		if !t.foreign(m.Pkg()) {
			t.recordMethod(m, star)
		}
	}
}

func (t typeRecorder) recordMethod(m *types.Func, star string) {
	if !m.Exported() {
		return
	}
	f := t.part(isMethod, m.Name(), t.p.function(m.Signature()))
	f.star = star
	t.member(f, m)
}

// member records a field or method, which may be deprecated.
func (t typeRecorder) member(f fact, obj types.Object) {
	t.add(f, t.declarer(obj))
	t.addDeprecation(f, obj)
}

// declarer gives a member or, if its declaration is not ours to point at, the type.
func (t typeRecorder) declarer(member types.Object) types.Object {
	if member.Pos().IsValid() {
		return member
	}
	return t.owner
}

// A level is a type whose members the type has, directly or by embedding.
type level struct {
	types.Type
	form string
	// star is "*" if the way to it leads through a pointer.
	star string
}

// recordStruct records the fields, and gives the type's shape.
func (t typeRecorder) recordStruct() string {
	if borrowed := t.borrowed(); borrowed != nil {
		return t.p.typ(borrowed)
	}
	levels, seen := []level{{Type: t.named}}, map[types.Type]bool{}
	var own, foreign []types.Type
	for ; len(levels) > 0; levels = levels[1:] {
		in, origin := levels[0], types.Unalias(levels[0].Type)
		if named, ok := origin.(*types.Named); ok {
			origin = named.Origin()
		}
		switch {
		case seen[origin]:
		case t.p.foreignType(in.Type):
			foreign = append(foreign, in.Type)
		default:
			own, levels = append(own, in.Type), append(levels, t.recordFields(in)...)
		}
		seen[origin] = true
	}
	t.recordClashes(own[1:], foreign)
	return "struct"
}

// recordFields records those of one level, and gives the levels that they embed.
func (t typeRecorder) recordFields(in level) (inner []level) {
	fields, ok := in.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		v := fields.Field(i)
		f := t.part(isField, v.Name(), "")
		f.form, f.tag = in.form, quoteTag(fields.Tag(i))
		if v.Embedded() {
			next := level{v.Type(), promoted, in.star}
			if pointer, ok := types.Unalias(v.Type()).(*types.Pointer); ok {
				next.Type, next.star = pointer.Elem(), "*"
			}
			if inner = append(inner, next); t.p.foreignType(next.Type) && t.recordEmbeds(f, v, next) {
				continue
			}
			f.form = cmp.Or(f.form, embedded)
		}
		if v.Exported() && selection(t.named, v.Name()) == v {
			f.value = " " + t.p.typ(v.Type())
			t.member(f, v)
		} else if v.Embedded() {
			t.recordUnnamed(v)
		}
	}
	return inner
}

// recordUnnamed is for an embedded field that no line names. If it is an own
// interface, it records what that passes on from foreign ones.
func (t typeRecorder) recordUnnamed(v *types.Var) {
	iface, ok := v.Type().Underlying().(*types.Interface)
	if !ok || t.p.foreignType(v.Type()) {
		return
	}
	methods, embeds := t.p.flatten(iface)
	for _, m := range methods {
		if selection(t.named, m.Name()) == selection(iface, m.Name()) {
			t.recordMethod(m, "")
		}
	}
	for _, e := range embeds {
		t.recordEmbeds(fact{form: promoted}, v, level{Type: e})
	}
}

// selection gives what an exported name selects in a variable of type t, or nil.
func selection(t types.Type, name string) types.Object {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return obj
}

// recordClashes records the members of foreign types that are not promoted
// because an own embedded type has them too. No other line would show it.
func (t typeRecorder) recordClashes(own, foreign []types.Type) {
	for _, theirs := range foreign {
		for _, ours := range own {
			for _, name := range memberNames(ours) {
				if selection(theirs, name) != nil && selection(t.named, name) == nil {
					t.add(t.part(isAmbiguous, name, ""), t.owner)
				}
			}
		}
	}
}

// memberNames lists a type's exported methods, and the fields that it declares.
func memberNames(t types.Type) (names []string) {
	for _, m := range typeutil.IntuitiveMethodSet(t, nil) {
		names = append(names, m.Obj().Name())
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for v := range fields.Fields() {
			names = append(names, v.Name())
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) })
}

// recordEmbeds records what a foreign type promotes as one fact. It reports
// whether that says all there is to say of the field.
func (t typeRecorder) recordEmbeds(field fact, v *types.Var, of level) bool {
	f := t.part(isEmbeds, t.p.typ(of.Type), "")
	name, _, _ := strings.Cut(f.name, "[")
	whole := field.form == "" && strings.HasSuffix(name, "."+v.Name())
	if f.star, f.tag = of.star, field.tag; !whole {
		f.form = promoted
	}
	if !t.facts.has(f.key()) { // the outermost counts
		t.add(f, t.declarer(v))
	}
	return whole
}
