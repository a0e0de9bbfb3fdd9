package goapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
)

func (c *comparison) added(f fact) verdict {
	switch f.kind {
	case isUnkeyed, isIndirect, isNested:
		return c.layoutChange(fact{}, f)
	case isBase:
		return compatible("can now be implemented by embedding " + f.star + f.name)
	case isMethod, isField:
		return c.addedMember(f)
	case isEmbeds:
		return c.addedEmbedding(f)
	case isAmbiguous:
		if _, from := c.promotion(c.old, f); from != "" {
			return breaking("came from the embedded " + from + ", and is now ambiguous")
		}
		return compatible("is ambiguous")
	case isSealed:
		return breaking("is now sealed by an unexported method, so others can no longer implement it")
	case isTerms:
		return breaking("type set is now limited to" + f.value)
	case isComparable:
		return compatible("is now comparable")
	case isImplements:
		return compatible("now implements " + f.name)
	case isDeprecated:
		return compatible("deprecated")
	}

	if f.kind == isType && c.now.hidden(ref{f.pkg, f.name}) {
		return compatible("is now exposed")
	}
	return compatible("added")
}

func (c *comparison) removed(f fact) verdict {
	switch f.kind {
	case isUnkeyed, isIndirect, isNested:
		return c.layoutChange(f, fact{})
	case isBase:
		return c.removedBase(f)
	case isMethod, isField:
		return c.removedMember(f)
	case isAmbiguous:
		return compatible("is no longer ambiguous")
	case isEmbeds:
		return c.removedEmbedding(f)
	case isSealed:
		return compatible("is no longer sealed")
	case isTerms:
		return breaking("type set is no longer limited to" + f.value)
	case isComparable:
		return breaking("is no longer comparable")
	case isImplements:
		return breaking("no longer implements " + f.name)
	case isDeprecated:
		return compatible("is no longer deprecated")
	case isType:
		if c.old.hidden(ref{f.pkg, f.name}) {
			return compatible("is no longer exposed") // whatever exposed it has changed
		}
	}
	return breaking("removed")
}

// open reports whether f is part of an interface that others could implement.
func (c *comparison) open(f fact) bool {
	return shape(c.old[subject(f)].fact) == "interface" && !c.old.has(key{f.pkg, f.owner, isSealed, ""})
}

func (c *comparison) addedMember(f fact) verdict {
	switch m, from := c.promotion(c.old, f); {
	case from != "" && c.serves(f, m):
		return compatible("now declared, and came from the embedded " + from)
	case from != "":
		return breaking("hides the " + m.kind + " that came from the embedded " + from)
	case c.open(f):
		return breaking("added to an interface that others can implement")
	}

	if base := c.baseLacking(f, f.name, f); base != "" {
		return breaking("added to an interface that others can implement by embedding " + base + ", which lacks it")
	}
	return compatible("added")
}

func (c *comparison) removedMember(f fact) verdict {
	if m, from := c.promotion(c.now, f); f.kind == isMethod && c.serves(m, f) {
		return compatible("now comes from the embedded " + from)
	}
	for _, e := range c.embeddings(c.now, f) {
		if f.form == promoted && e.form == "" && f.value == " "+e.star+e.name && refIn("", e.name).name == f.name {
			return compatible("is now declared, and was promoted")
		}
	}
	return breaking("removed")
}

// serves reports whether a member can be used wherever another was.
func (c *comparison) serves(now, old fact) bool {
	return now.kind == old.kind && len(now.star) <= len(old.star) && c.outside.sameType(c.ctx, now.value, old.value)
}

// promotion finds the member with f's name that one foreign type gives f's owner
// in an API, and names that type.
func (c *comparison) promotion(api facts, f fact) (member fact, from string) {
	if api.has(key{f.pkg, f.owner, isAmbiguous, f.name}) {
		return fact{}, ""
	}

	for _, e := range c.embeddings(api, f) {
		members, _ := c.outside.members(c.ctx, e)
		if m, ok := members[f.name]; ok {
			if from != "" && shape(api[subject(f)].fact) != "interface" {
				return fact{}, "" // it is ambiguous
			}
			member, from = m, e.name
		}
	}
	return member, from
}

// embeddings gives those of f's owner.
func (c *comparison) embeddings(api facts, f fact) []fact {
	if c.embeds == nil {
		c.embeds = map[key][]key{}
		both := maps.Clone(c.old)
		maps.Copy(both, c.now)
		for _, k := range slices.SortedFunc(maps.Keys(both), key.compare) {
			if owner := subject(both[k].fact); k.space == isEmbeds {
				c.embeds[owner] = append(c.embeds[owner], k)
			}
		}
	}

	var found []fact
	for _, k := range c.embeds[subject(f)] {
		if api.has(k) {
			found = append(found, api[k].fact)
		}
	}
	return found
}

// member gives what the selector name means on f's owner in an API, if anything.
func (c *comparison) member(api facts, f fact, name string) fact {
	if declared, ok := api[key{f.pkg, f.owner, "", name}]; ok {
		return declared.fact
	}
	f.name = name
	m, _ := c.promotion(api, f)
	return m
}

// lacks gives the first member of an embedding that an API does not have.
func (c *comparison) lacks(api facts, embeds fact) (name string, lacking bool) {
	members, known := c.outside.members(c.ctx, embeds)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !c.serves(c.member(api, embeds, name), members[name]) {
			return name, true
		}
	}
	return "its methods", !known
}

func (c *comparison) addedEmbedding(f fact) verdict {
	if name, lacking := c.lacks(c.old, f); lacking && c.open(f) {
		return breaking("embeds " + f.name + ", which adds " + name + " to an interface that others can implement")
	}

	members, _ := c.outside.members(c.ctx, f)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if c.member(c.old, f, name).kind == "" {
			if base := c.baseLacking(f, name, members[name]); base != "" {
				return breaking("embeds " + f.name + ", which adds " + name + " to an interface that others can implement by embedding " + base)
			}
		} else if !c.old.has(key{f.pkg, f.owner, "", name}) && c.member(c.now, f, name).kind == "" {
			return breaking("embeds " + f.name + ", which makes " + name + " ambiguous")
		}
	}
	return compatible("now embeds " + f.star + f.name)
}

func (c *comparison) removedEmbedding(f fact) verdict {
	// A struct also loses the field, unless only the alias that names it has changed.
	kept := shape(c.old[subject(f)].fact) == "interface" || slices.ContainsFunc(c.embeddings(c.now, f), func(e fact) bool {
		return refIn("", e.name).name == refIn("", f.name).name && c.outside.sameType(c.ctx, e.form+e.star+e.name+e.tag, f.form+f.star+f.name+f.tag)
	})
	if _, lacking := c.lacks(c.now, f); lacking || !kept {
		return breaking("no longer embeds " + f.star + f.name)
	}
	return compatible("no longer embeds " + f.star + f.name + ", and still has its members")
}

// changed gives the most serious of the differences between two states of a fact.
func (c *comparison) changed(old, now fact) verdict {
	if old.aboutLayout() {
		return c.layoutChange(old, now)
	}
	if old.kind == isFunc && now.kind == isVar && c.outside.sameType(c.ctx, " func"+old.value, now.value) {
		return compatible("changed from a func to a var of the same type")
	}
	if old.kind != now.kind {
		return breaking("changed from a " + old.kind + " to a " + now.kind)
	}

	var verdicts []verdict
	if old.tag != now.tag {
		verdicts = append(verdicts, breaking(change.FromTo("struct tag", cmp.Or(old.tag, "none"), cmp.Or(now.tag, "none"))))
	}
	if old.value != now.value {
		verdicts = append(verdicts, c.changedValue(old, now))
	}
	if old.star != now.star {
		verdicts = append(verdicts, changedPointer(old, now))
	}

	if old.form != now.form {
		verdicts = append(verdicts, changedForm(old, now))
	}
	return verdicts[max(0, slices.IndexFunc(verdicts, func(v verdict) bool { return v.class == change.Breaking }))]
}

func changedPointer(old, now fact) verdict {
	switch {
	case now.kind == isEmbeds:
		return breaking(change.FromTo("embedded type", old.star+old.name, now.star+now.name))
	case now.kind == isBase && now.star == "":
		return compatible("can now be implemented by embedding " + now.name + " as a value too")
	case now.kind == isBase:
		return breaking("can now be implemented by embedding " + now.name + " only as a pointer")
	case now.kind == isImplements && now.star == "":
		return compatible("now implements " + now.name + " as a value too")
	case now.kind == isImplements:
		return breaking("now implements " + now.name + " only as a pointer")
	case now.star == "":
		return compatible("pointer receiver became a value receiver")
	}
	return breaking("value receiver became a pointer receiver")
}

func changedForm(old, now fact) verdict {
	what := ""
	if now.kind == isEmbeds {
		what = "the field for " + now.name + " "
	}

	switch {
	case old.form == promoted:
		return compatible(what + "is now declared, and was promoted")
	case now.form == promoted:
		return breaking(what + "is now promoted, so a struct literal cannot set it")
	case now.form == embedded:
		return breaking("is now embedded, which changes how it is encoded")
	}
	return breaking("is no longer embedded")
}

func (c *comparison) changedValue(old, now fact) verdict {
	was, is := strings.TrimSpace(old.value), strings.TrimSpace(now.value)
	what := "type"
	if old.kind == isFunc || old.kind == isMethod {
		what, was, is = "signature", "func"+was, "func"+is
	}

	switch {
	case old.kind == isPackage:
		return breaking(change.FromTo("name", was, is))
	case old.kind == isConst:
		return c.changedConstant(was, is)
	case old.kind == isComparable:
		return changedCondition(old, now)
	case c.outside.sameType(c.ctx, old.value, now.value):
		return compatible(change.FromTo("the same type's spelling", was, is))
	case old.kind == isTerms:
		return breaking(change.FromTo("type set", was, is))
	}

	had, oldRest := typeParameters(old.value)
	has, newRest := typeParameters(now.value)
	switch {
	case oldRest == newRest && old.kind != isType && c.looser(old.pkg, had, has):
		return compatible(change.FromTo("constraints", bracketed(had), bracketed(has)) + ", which admit all that they did")
	case oldRest == newRest && len(had) == len(has):
		return breaking(change.FromTo("constraints", bracketed(had), bracketed(has)))
	}
	return breaking(change.FromTo(what, strings.Replace(was, "= ", "an alias of ", 1), strings.Replace(is, "= ", "an alias of ", 1)))
}

// changedCondition is for a generic type that is comparable with other arguments than it was.
func changedCondition(old, now fact) verdict {
	had := typeParameter.FindAllString(old.value, -1)
	for _, parameter := range typeParameter.FindAllString(now.value, -1) {
		if !slices.Contains(had, parameter) {
			return breaking("is now comparable only" + now.value)
		}
	}
	return compatible("is now comparable with more type arguments")
}

func (c *comparison) changedConstant(old, now string) verdict {
	oldType, oldValue, _ := strings.Cut(old, " = ")
	newType, newValue, _ := strings.Cut(now, " = ")
	switch {
	case !c.outside.sameType(c.ctx, oldType, newType):
		return breaking(change.FromTo("type", oldType, newType))
	case !c.outside.sameValue(c.ctx, oldValue, newValue):
		return breaking(change.FromTo("value", oldValue, newValue))
	}
	return compatible(change.FromTo("the same constant's spelling", old, now))
}
