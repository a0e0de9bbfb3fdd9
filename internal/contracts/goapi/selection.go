package goapi

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// selection gives what an exported name selects in a variable of type t, or nil.
func selection(t types.Type, name string) types.Object {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return obj
}

// selections gives the selection of every exported name in one pass. To look up
// each would take cubic time in a chain of embedded structs. As the spec says, the
// shallowest member of a name wins, and the name maps to nil if there are several.
func selections(t types.Type) map[string]types.Object {
	selected := map[string]types.Object{}
	var visited typeutil.Map
	for depth := []embedding{{Type: t}}; len(depth) > 0; {
		here := map[string]types.Object{}
		var next []embedding
		for _, e := range depth {
			if visited.Set(e.Type, true) != nil {
				continue
			}
			e.addMembers(here)
			next = append(next, e.inner()...)
		}

		for name, m := range here {
			if _, shallower := selected[name]; !shallower {
				selected[name] = m
			}
		}
		depth = markRepeated(next)
	}
	return selected
}

// An embedding is a type at one depth. It is repeated if several ways lead to it there.
type embedding struct {
	types.Type
	repeated bool
}

// addMembers adds the type's members to those of its depth. An ambiguous name gets nil.
func (e embedding) addMembers(depth map[string]types.Object) {
	for _, m := range declaredMembers(e.Type) {
		if _, clash := depth[m.Name()]; clash || e.repeated {
			depth[m.Name()] = nil
		} else {
			depth[m.Name()] = m
		}
	}
}

func (e embedding) inner() []embedding {
	var inner []embedding
	if fields, ok := e.Underlying().(*types.Struct); ok {
		for v := range fields.Fields() {
			if v.Embedded() {
				t, _ := deref(v.Type())
				inner = append(inner, embedding{t, e.repeated})
			}
		}
	}
	return inner
}

func markRepeated(depth []embedding) []embedding {
	var first typeutil.Map
	for i, e := range depth {
		if j, ok := first.At(e.Type).(int); ok {
			depth[j].repeated = true
		} else {
			first.Set(e.Type, i)
		}
	}
	return depth
}

// declaredMembers lists the exported methods and fields that t has without embedding a struct.
func declaredMembers(t types.Type) []types.Object {
	var members []types.Object
	add := func(m types.Object) {
		if m.Exported() {
			members = append(members, m)
		}
	}

	if named, ok := types.Unalias(t).(*types.Named); ok {
		for m := range named.Methods() {
			add(m)
		}
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for v := range fields.Fields() {
			add(v)
		}
	}
	if iface, ok := t.Underlying().(*types.Interface); ok {
		for m := range iface.Methods() {
			add(m)
		}
	}
	return members
}

// deref gives what t points to, or else t, and whether it is a pointer.
func deref(t types.Type) (types.Type, bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}
