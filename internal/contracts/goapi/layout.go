package goapi

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
)

// recordUnkeyed records the order of the fields, if all are exported. Only then
// can others write T{1, "a"}, or convert a struct of their own to T.
func (t typeRecorder) recordUnkeyed(fields *types.Struct) {
	var names []string
	for v := range fields.Fields() {
		if !v.Exported() {
			return
		}
		names = append(names, v.Name())
	}
	if names != nil {
		t.add(t.part(isUnkeyed, "", " "+strings.Join(names, ", ")), t.owner)
	}
}

// A route is what the unexported embedded fields on the way to a member do to it.
// They have no lines of their own, so that they can be renamed freely.
type route struct {
	// indirect says that one of them is a pointer.
	indirect bool
	// tags are theirs, quoted, each after a space.
	tags string
}

// through gives the route once it has passed the embedded field i.
func (r route) through(fields *types.Struct, i int) route {
	if v := fields.Field(i); !v.Exported() {
		_, pointer := deref(v.Type())
		r.indirect = r.indirect || pointer
		r.tags = strings.TrimSuffix(r.tags+" "+quoteTag(fields.Tag(i)), " ")
	}
	return r
}

// routeTo follows the index of a selection in t.
func routeTo(t types.Type, index []int) route {
	var r route
	for _, i := range index[:len(index)-1] {
		fields := t.Underlying().(*types.Struct)
		r = r.through(fields, i)
		t, _ = deref(fields.Field(i).Type())
	}
	return r
}

// recordNested is also for a field that another one hides: under a tag, an
// encoder writes both.
func (t typeRecorder) recordNested(v *types.Var, r route) {
	if r.tags == "" || !v.Exported() {
		return
	}
	f := t.part(isNested, v.Name(), "")
	f.value = t.facts[f.key()].value + r.tags
	t.add(f, t.owner)
}

// reordered reports whether the fields that two unkeyed facts share have another
// order. Those that come or go have findings of their own.
func reordered(old, now fact) bool {
	shared := func(a, b fact) []string {
		other := strings.Split(b.value[1:], ", ")
		return slices.DeleteFunc(strings.Split(a.value[1:], ", "), func(name string) bool { return !slices.Contains(other, name) })
	}
	return !slices.Equal(shared(old, now), shared(now, old))
}

// layoutChange classes a difference in the facts of this file. One of the two may be missing.
func (c *comparison) layoutChange(old, now fact) verdict {
	switch f := cmp.Or(now, old); {
	case f.kind == isNested:
		return breaking(change.FromTo("the tag of the embedded struct that has it", cmp.Or(strings.TrimSpace(old.value), "none"), cmp.Or(strings.TrimSpace(now.value), "none")))
	case f.kind == isIndirect:
		return c.changedIndirection(f, now == f)
	case old == fact{}:
		return compatible("now allows unkeyed literals")
	case now == fact{}:
		return breaking("no longer allows unkeyed literals")
	}
	return breaking(change.FromTo("the order of its fields", old.value[1:], now.value[1:]))
}

func (c *comparison) changedIndirection(f fact, gained bool) verdict {
	method := c.now[subject(f)].kind == isMethod
	switch {
	case !gained && method:
		return compatible("is no longer promoted through a pointer")
	case !gained:
		return breaking("is no longer promoted through a pointer, so copies no longer share it")
	case method && slices.ContainsFunc(c.old.partsOf(ref{f.pkg, f.owner}), func(part fact) bool { return part.kind == isIndirect }):
		return compatible("is now promoted through a pointer, as other members were") // the zero value was of no use already
	}
	return breaking("is now promoted through a pointer, which is nil in the zero value")
}
