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
	// selected has the selections of a struct.
	selected map[string]types.Object
}

func (r *recorder) recordType(obj *types.TypeName) {
	owner := r.publicName(obj)
	t := typeRecorder{recorder: r, p: r.printer(owner.Pkg().Path()), named: obj.Type().(*types.Named), owner: owner}

	var shape string
	switch under := t.named.Underlying().(type) {
	case *types.Interface:
		shape = "interface"
		t.recordInterface(under)
	case *types.Struct:
		t.selected = selections(t.named)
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
		if needed := map[string]bool{}; canCompare(t.named, needed, map[types.Type]bool{}) {
			r.add(t.part(isComparable, "", condition(needed)), owner)
		}
	}
}

func (t typeRecorder) part(kind, name, value string) fact {
	return fact{pkg: t.owner.Pkg().Path(), owner: t.owner.Name(), kind: kind, name: name, value: value}
}

// canCompare is types.Comparable, if the arguments are for the type parameters
// that it adds to needed. It visits each type once, since many fields may share one.
func canCompare(t types.Type, needed map[string]bool, visited map[types.Type]bool) bool {
	if visited[t] {
		return true // or else the search would have ended
	}
	visited[t] = true

	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok && !types.Comparable(parameter) {
		needed["$"+strconv.Itoa(parameter.Index())] = true
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !canCompare(f.Type(), needed, visited) })
	case *types.Array:
		return canCompare(t.Elem(), needed, visited)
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

// foreignDefinition gives the foreign type that the type is defined by, or nil. Its members
// are not ours to list.
func (t typeRecorder) foreignDefinition() types.Type {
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
	if foreign := t.foreignDefinition(); foreign != nil {
		methods, embeds = nil, []types.Type{foreign}
	}

	for _, m := range methods {
		t.recordMethod(m, "")
	}

	for _, e := range embeds {
		t.add(t.part(isEmbeds, t.p.typ(e), ""), t.owner)
		if seals(iface) && unseals(e, iface) { // as with testing.TB, the seal is another module's
			t.add(t.part(isBase, t.p.typ(e), ""), t.owner)
		}
	}

	if terms := t.p.terms(iface); terms != nil {
		t.add(t.part(isTerms, "", " "+strings.Join(terms, "; ")), t.owner)
	}

	if seals(iface) {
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
		if t.foreign(m.Pkg()) || !m.Exported() {
			continue
		}

		t.recordMethod(m, star)
		if routeTo(t.named, selected.Index()).indirect {
			t.add(t.part(isIndirect, m.Name(), ""), t.owner)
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
	star  string
	route route
}

// through gives the level of the embedded field i.
func (l level) through(fields *types.Struct, i int) level {
	inner, pointer := deref(fields.Field(i).Type())
	next := level{inner, promoted, l.star, l.route.through(fields, i)}
	if pointer {
		next.star = "*"
	}
	return next
}

// recordStruct records the fields, and gives the type's shape.
func (t typeRecorder) recordStruct(fields *types.Struct) string {
	if foreign := t.foreignDefinition(); foreign != nil {
		return t.p.typ(foreign)
	}
	t.recordUnkeyed(fields)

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
		t.recordNested(v, in.route)

		if v.Embedded() {
			next := in.through(fields, i)
			if inner = append(inner, next); t.p.foreignType(next.Type) && t.recordEmbeds(f, v, next) {
				continue
			}
			f.form = cmp.Or(f.form, embedded)
		}

		if t.selected[v.Name()] == v {
			t.recordField(f, v, in.route)
		} else if v.Embedded() {
			t.recordUnnamed(v)
		}
	}
	return inner
}

func (t typeRecorder) recordField(f fact, v *types.Var, r route) {
	f.value = " " + t.p.typ(v.Type())
	t.member(f, v)
	if r.indirect {
		t.add(t.part(isIndirect, v.Name(), ""), t.owner)
	}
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
		if t.selected[m.Name()] == selection(iface, m.Name()) {
			t.recordMethod(m, "")
		}
	}

	for _, e := range embeds {
		t.recordEmbeds(fact{form: promoted}, v, level{Type: e})
	}
}

// recordClashes records the members of foreign types that are not promoted
// because an own embedded type has them too. No other line would show it.
func (t typeRecorder) recordClashes(own, foreign []types.Type) {
	for _, theirs := range foreign {
		for name, m := range selections(theirs) {
			if m == nil || t.selected[name] != nil {
				continue
			}
			if slices.ContainsFunc(own, func(ours types.Type) bool { return slices.Contains(memberNames(ours), name) }) {
				t.add(t.part(isAmbiguous, name, ""), t.owner)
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
