package goapi

import (
	"context"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/typeload"
)

// outside tells what the foreign names in facts mean today. A snapshot leaves
// that out, and only a comparison that has found a difference asks. What it
// cannot tell is taken to differ.
type outside struct {
	builds []*typeload.Build
	// known has nil for a package that was asked for in vain.
	known map[string]*types.Package
}

// lookup gives the foreign declaration that a word names, or nil.
func (o *outside) lookup(ctx context.Context, word string) types.Object {
	r := refIn("", word)
	pkg, asked := o.known[r.pkg]
	if !asked && r.pkg != "" {
		for i := 0; pkg == nil && i < len(o.builds); i++ {
			pkg = o.builds[i].Foreign(ctx, r.pkg)
		}
		o.known[r.pkg] = pkg
	}

	if pkg == nil {
		return nil
	}
	return pkg.Scope().Lookup(r.name)
}

// resolved spells types with no alias left, and nothing left to an embedding.
var resolved = printer{
	foreign: func(*types.Package) bool { return false },
	name: func(t *types.TypeName) string {
		switch {
		case t.IsAlias():
			return ""
		case t.Pkg() == nil:
			return t.Name()
		}
		return refOf(t).in("")
	},
}

// sameType reports whether two spellings differ only by foreign aliases.
func (o *outside) sameType(ctx context.Context, a, b string) bool {
	resolve := func(text string) string {
		return word.ReplaceAllStringFunc(text, func(w string) string {
			if t, ok := o.lookup(ctx, w).(*types.TypeName); ok {
				if alias, ok := t.Type().(*types.Alias); ok && alias.TypeParams().Len() == 0 {
					return resolved.typ(alias)
				}
			}
			return w
		})
	}
	return a == b || resolve(a) == resolve(b)
}

// sameValue reports whether two constant expressions have one value.
func (o *outside) sameValue(ctx context.Context, a, b string) bool {
	evaluate := func(text string) constant.Value {
		text = word.ReplaceAllStringFunc(text, func(w string) string {
			if c, ok := o.lookup(ctx, w).(*types.Const); ok && c.Val().Kind() != constant.Unknown {
				return c.Type().Underlying().String() + "(" + literal(c.Val(), c.Type()) + ")"
			}
			return w
		})
		result, _ := types.Eval(token.NewFileSet(), nil, token.NoPos, untypedConversion.Replace(text))
		return result.Value
	}
	x, y := evaluate(a), evaluate(b)
	return a == b || x != nil && y != nil && x.ExactString() == y.ExactString()
}

var untypedConversion = strings.NewReplacer("untyped int(", "(", "untyped rune(", "(", "untyped float(", "(1.0 * ", "untyped string(", "(", "untyped bool(", "(")

// members gives the exported methods and fields that an embedding promotes, by
// name, and whether it could tell.
func (o *outside) members(ctx context.Context, embeds fact) (map[string]fact, bool) {
	generic, _, _ := strings.Cut(embeds.name, "[")
	arguments, _ := typeParameters(embeds.name[len(generic):])
	obj, ok := o.lookup(ctx, generic).(*types.TypeName)
	if !ok {
		return nil, false
	}

	var pairs []string
	for i, argument := range slices.Backward(arguments) { // $10 before $1
		pairs = append(pairs, "$"+strconv.Itoa(i), argument)
	}

	instantiate := strings.NewReplacer(pairs...).Replace
	members, t := map[string]fact{}, obj.Type()
	for _, name := range memberNames(t) {
		m := selection(t, name)
		f := fact{kind: isField, value: " " + resolved.typ(m.Type())}
		if method, ok := m.(*types.Func); ok {
			f = fact{kind: isMethod, value: resolved.signature(method.Signature())}
			if ofValue, _, _ := types.LookupFieldOrMethod(t, false, nil, name); ofValue == nil && embeds.star == "" {
				f.star = "*"
			}
		}
		f.value = instantiate(f.value)
		members[name] = f
	}
	return members, true
}

// demands lists what a constraint asks of a type, with the names in it resolved.
func (o *outside) demands(ctx context.Context, api facts, pkg, constraint string) []string {
	parts := []string{constraint}
	if inner, ok := strings.CutPrefix(constraint, "interface{"); ok {
		parts = split(strings.TrimSuffix(inner, "}"), "; ")
	} else if own := (ref{pkg, constraint}); api[own.key()].value == " interface" {
		parts = api.elements(own)
	}

	var demands []string
	for _, part := range parts {
		if obj := o.lookup(ctx, part); obj != nil && types.IsInterface(obj.Type()) {
			demands = append(demands, resolved.elements(obj.Type().Underlying().(*types.Interface))...)
		} else if part != "any" {
			demands = append(demands, part)
		}
	}
	return demands
}

// elements lists the parts of a recorded interface.
func (s facts) elements(iface ref) (parts []string) {
	for _, f := range s.partsOf(iface) {
		switch f.kind {
		case isMethod, isEmbeds:
			parts = append(parts, f.name+f.value)
		case isTerms:
			parts = append(parts, split(f.value[1:], "; ")...)
		case isSealed:
			parts = append(parts, "sealed "+iface.name)
		}
	}
	return parts
}

func (s facts) partsOf(owner ref) (parts []fact) {
	for k, f := range s {
		if k.owner == owner.name && k.pkg == owner.pkg {
			parts = append(parts, f.fact)
		}
	}
	slices.SortFunc(parts, func(a, b fact) int { return a.key().compare(b.key()) })
	return parts
}
