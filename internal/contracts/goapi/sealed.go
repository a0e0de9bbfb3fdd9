package goapi

import (
	"go/types"
	"slices"
)

// seals reports whether an interface has a method that other packages cannot declare.
func seals(iface *types.Interface) bool { return len(unexportedMethods(iface)) > 0 }

func unexportedMethods(iface *types.Interface) []*types.Func {
	return slices.DeleteFunc(slices.Collect(iface.Methods()), (*types.Func).Exported)
}

// recordImplementations says which types implement the sealed interfaces, and
// which let others do so. For other interfaces the methods say that.
func (r *recorder) recordImplementations() {
	for _, sealed := range r.exposed {
		iface, ok := sealed.Type().Underlying().(*types.Interface)
		if !ok || !seals(iface) {
			continue
		}
		for _, t := range r.exposed {
			if t != sealed && t.Type().Underlying() != types.Typ[types.Invalid] {
				r.recordImplementation(t, r.publicName(sealed), iface)
			}
		}
	}
}

func (r *recorder) recordImplementation(t, sealed *types.TypeName, iface *types.Interface) {
	owner := r.publicName(t)
	implements := fact{pkg: owner.Pkg().Path(), owner: owner.Name(), kind: isImplements, name: refOf(sealed).in(owner.Pkg().Path())}
	base := fact{pkg: sealed.Pkg().Path(), owner: sealed.Name(), kind: isBase, name: refOf(owner).in(sealed.Pkg().Path())}
	pointer := types.NewPointer(t.Type())

	switch {
	case types.Implements(t.Type(), iface):
		r.add(implements, owner)
	case types.Implements(pointer, iface):
		implements.star = "*"
		r.add(implements, owner)
	case !owner.Exported() || !r.public[owner.Pkg()] || types.IsInterface(t.Type()):
		// Others cannot embed it, or would get only methods that panic.
	case unseals(t.Type(), iface):
		r.add(base, owner)
	case unseals(pointer, iface):
		base.star = "*"
		r.add(base, owner)
	}
}

// unseals reports whether t has all unexported methods of iface. Others can then
// implement the interface: they embed t, and declare the exported methods.
func unseals(t types.Type, iface *types.Interface) bool {
	return !slices.ContainsFunc(unexportedMethods(iface), func(m *types.Func) bool {
		obj, _, _ := types.LookupFieldOrMethod(t, false, m.Pkg(), m.Name())
		_, isFunc := obj.(*types.Func)
		return !isFunc
	})
}

// bases gives the types that others could embed in order to implement f's owner.
func (c *comparison) bases(f fact) []fact {
	if !c.old.has(key{f.pkg, f.owner, isSealed, ""}) {
		return nil
	}

	api := c.old
	if c.format1 {
		api = c.now // the best guess at what the snapshot left out
	}
	return slices.DeleteFunc(api.partsOf(ref{f.pkg, f.owner}), func(part fact) bool {
		base := refIn(f.pkg, part.name).key()
		return part.kind != isBase || c.now.has(base) && !c.old.has(base)
	})
}

// baseLacking names a base of f's owner that does not supply a new method, or gives "".
func (c *comparison) baseLacking(f fact, name string, method fact) string {
	for _, base := range c.bases(f) {
		r := refIn(f.pkg, base.name)
		method.star = base.star
		if !c.serves(c.member(c.now, fact{pkg: r.pkg, owner: r.name}, name), method) {
			return base.name
		}
	}
	return ""
}

// removedBase is for a type that was a base, and is none now.
func (c *comparison) removedBase(f fact) verdict {
	base, iface := refIn(f.pkg, f.name), ref{f.pkg, f.owner}
	implements, ok := c.now[key{base.pkg, base.name, isImplements, iface.in(base.pkg)}]
	if ok && len(implements.star) <= len(f.star) || !c.now.has(key{f.pkg, f.owner, isSealed, ""}) {
		return compatible("can still be implemented by embedding " + f.name)
	}
	return breaking("can no longer be implemented by embedding " + f.star + f.name)
}
