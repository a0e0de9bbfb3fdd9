package goapi

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/exp/typeparams"
)

// fromC stands for a type that only a C compiler could tell.
const fromC = "C.?"

// A printer spells types so that equal types read the same: without the names
// of parameters, and with $0, $1... for type parameters.
type printer struct {
	// name spells a declared type. It gives "" for an alias that is to be resolved.
	name func(*types.TypeName) string
	// foreign reports whether a package belongs to another module.
	foreign func(*types.Package) bool
	// in is the function being spelled. Its type parameters count on from its receiver's.
	in *types.Signature
}

func (p printer) typ(t types.Type) string {
	switch t := t.(type) {
	case *types.Basic:
		return basic(t)
	case *types.Alias:
		if name := p.name(t.Obj()); name != "" {
			return name + p.arguments(t.TypeArgs())
		}
		return p.typ(t.Rhs())
	case *types.Named:
		return p.name(t.Obj()) + p.arguments(t.TypeArgs())
	case *types.TypeParam:
		if p.in != nil && slices.Contains(slices.Collect(p.in.TypeParams().TypeParams()), t) {
			return "$" + strconv.Itoa(p.in.RecvTypeParams().Len()+t.Index())
		}
		return "$" + strconv.Itoa(t.Index())
	case *types.Pointer:
		return "*" + p.typ(t.Elem())
	case *types.Slice:
		return "[]" + p.typ(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), p.typ(t.Elem()))
	case *types.Map:
		return "map[" + p.typ(t.Key()) + "]" + p.typ(t.Elem())
	case *types.Chan:
		return p.channel(t)
	case *types.Signature:
		return "func" + p.signature(t)
	case *types.Struct:
		return p.structure(t)
	}
	return p.iface(t.Underlying().(*types.Interface))
}

func basic(t *types.Basic) string {
	switch t.Kind() {
	case types.Invalid:
		return fromC
	case types.Uint8:
		return "byte"
	}
	return types.Typ[t.Kind()].String()
}

func (p printer) channel(t *types.Chan) string {
	elem := p.typ(t.Elem())
	if strings.HasPrefix(elem, "<-") {
		elem = "(" + elem + ")"
	}
	return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + elem
}

func (p printer) arguments(list *types.TypeList) string {
	var parts []string
	for t := range list.Types() {
		parts = append(parts, p.typ(t))
	}
	return bracketed(parts)
}

func (p printer) parameters(list *types.TypeParamList) string {
	var parts []string
	for t := range list.TypeParams() {
		parts = append(parts, p.typ(t)+" "+p.constraint(t.Constraint()))
	}
	return bracketed(parts)
}

func bracketed(parts []string) string {
	if parts == nil {
		return ""
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// constraint spells out one that others cannot name, since only its meaning counts.
// A sealed one keeps its name, under which the facts say what implements it.
func (p printer) constraint(t types.Type) string {
	named, _ := types.Unalias(t).(*types.Named)
	if named != nil && named.Obj().Exported() && (p.foreign(named.Obj().Pkg()) || !internal(named.Obj().Pkg().Path())) {
		return p.typ(t)
	}

	iface, ok := t.Underlying().(*types.Interface)
	switch {
	case !ok:
		return fromC
	case named != nil && seals(iface):
		return p.typ(t)
	}

	if terms := p.terms(iface); len(terms) == 1 && iface.NumMethods() == 0 {
		return terms[0]
	}
	return p.iface(iface)
}

func internal(path string) bool { return strings.Contains("/"+path+"/", "/internal/") }

// function is signature for a declaration, which may have type parameters.
func (p printer) function(sig *types.Signature) string {
	p.in = sig
	return p.parameters(sig.TypeParams()) + p.signature(sig)
}

func (p printer) signature(sig *types.Signature) string {
	tuple := func(t *types.Tuple) (parts []string) {
		for v := range t.Variables() {
			parts = append(parts, p.typ(v.Type()))
		}
		return parts
	}
	params, results := tuple(sig.Params()), tuple(sig.Results())
	if last := len(params) - 1; sig.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}

	text := "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

// structure spells an unnamed struct, of whose identity every field is a part.
func (p printer) structure(t *types.Struct) string {
	var fields []string
	for i := range t.NumFields() {
		text := t.Field(i).Name() + " " + p.typ(t.Field(i).Type())
		if t.Field(i).Embedded() {
			text = embedded + text
		}
		fields = append(fields, strings.TrimSpace(text+" "+quoteTag(t.Tag(i))))
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func quoteTag(tag string) string {
	if tag == "" {
		return ""
	}
	return fmt.Sprintf("%#q", tag)
}

func (p printer) iface(t *types.Interface) string {
	elements := p.elements(t)
	if elements == nil {
		return "any"
	}
	return "interface{" + strings.Join(elements, "; ") + "}"
}

// elements lists all that an interface demands.
func (p printer) elements(t *types.Interface) []string {
	methods, embeds := p.flatten(t)
	var elements []string
	for _, m := range methods {
		elements = append(elements, m.Name()+p.signature(m.Signature()))
	}
	for _, e := range embeds {
		elements = append(elements, p.typ(e))
	}
	slices.Sort(elements)
	return append(p.terms(t), slices.Compact(elements)...)
}

// flatten gives the methods that own interfaces contribute to t, and the foreign
// interfaces that contribute the others.
func (p printer) flatten(t *types.Interface) (methods []*types.Func, embeds []types.Type) {
	seen := map[*types.Interface]bool{}
	for queue := []*types.Interface{t}; len(queue) > 0; queue = queue[1:] {
		methods = slices.AppendSeq(methods, queue[0].ExplicitMethods())
		for e := range queue[0].EmbeddedTypes() {
			switch inner, ok := e.Underlying().(*types.Interface); {
			case !ok || inner.NumMethods() == 0 || seen[inner]:
			case p.foreignType(e):
				embeds = append(embeds, e)
			default:
				seen[inner], queue = true, append(queue, inner)
			}
		}
	}
	return methods, embeds
}

// foreignType reports whether another module declares t.
func (p printer) foreignType(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && p.foreign(named.Obj().Pkg())
}

// terms gives what restricts a type set besides methods: "comparable", a union, or both.
func (p printer) terms(t *types.Interface) (restrictions []string) {
	if t.IsMethodSet() {
		return nil
	}
	terms, err := typeparams.NormalTerms(t)
	if err != nil {
		return []string{"none"}
	}

	var union []string
	implied := terms != nil
	for _, term := range terms {
		text := p.typ(term.Type())
		if term.Tilde() {
			text = "~" + text
		}
		union, implied = append(union, text), implied && types.Comparable(term.Type())
	}

	if t.IsComparable() && !implied {
		restrictions = append(restrictions, isComparable)
	}
	if slices.Sort(union); union != nil {
		restrictions = append(restrictions, strings.Join(union, " | "))
	}
	return restrictions
}
