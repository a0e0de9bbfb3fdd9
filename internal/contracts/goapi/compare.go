package goapi

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// Since gives the changes from an earlier API to this one, which Take gave.
func (a *API) Since(ctx context.Context, old *API) []finding.Finding {
	if a.text(old.format1) == old.String() {
		return nil
	}

	moved := movedModules(old.modulePaths(), a.modulePaths())
	found := a.moduleChanges(old, moved)

	var shared []string
	for platform := range a.platforms {
		if old.platforms[platform] == nil {
			found = append(found, change.New(change.Unclassified, old.top(), "platform "+platform, "is not recorded yet"))
		}
	}
	for _, platform := range slices.Sorted(maps.Keys(old.platforms)) {
		if a.platforms[platform] == nil {
			found = append(found, change.New(change.Unclassified, old.top(), "platform "+platform, "is no longer recorded"))
		} else {
			shared = append(shared, platform)
		}
	}
	found = append(found, a.factChanges(ctx, old, shared, moved)...)

	// Whatever the rules make of it, a snapshot that differs is out of date.
	if found == nil {
		found = append(found, change.New(change.Unclassified, old.top(), "api", "is recorded differently"))
	}
	finding.Sort(found)
	return found
}

// top is where a finding about the API as a whole is placed.
func (a *API) top() finding.Place { return finding.Place{File: a.file, Line: 1} }

func (a *API) modulePaths() []string { return slices.Sorted(maps.Keys(a.modules)) }

// factChanges compares each platform, and reports once what several of them share.
func (a *API) factChanges(ctx context.Context, old *API, platforms []string, moved map[string]string) []finding.Finding {
	on, findings := map[difference][]string{}, map[difference]finding.Finding{}
	for _, platform := range slices.Backward(platforms) {
		c := &comparison{ctx: ctx, old: old.platforms[platform].inModules(old.modulePaths(), moved), now: a.platforms[platform],
			format1: old.format1, outside: a.outside[platform], found: findings, here: map[difference]bool{}}
		c.run()
		for d := range c.here {
			on[d] = slices.Insert(on[d], 0, platform)
		}
	}

	var found []finding.Finding
	for d, f := range findings {
		if len(on[d]) < len(platforms) {
			f.Message += " on " + strings.Join(on[d], ", ")
		}
		found = append(found, f)
	}
	return found
}

// A verdict classes a difference.
type verdict struct{ class, reason string }

func breaking(reason string) verdict   { return verdict{change.Breaking, reason} }
func compatible(reason string) verdict { return verdict{change.Compatible, reason} }

type difference struct {
	pkg, symbol string
	verdict
}

// A comparison is that of one platform.
type comparison struct {
	ctx      context.Context
	old, now facts
	// format1 says that old is from a snapshot of that format.
	format1 bool
	outside *outside
	// found is shared by all platforms, and here says which of it this one has.
	found map[difference]finding.Finding
	here  map[difference]bool
	// embeds has the keys of the embeddings of each type, once one is asked for.
	embeds map[key][]key
}

func (c *comparison) report(f placed, v verdict) {
	d := difference{f.pkg, f.symbol(), v}
	subject, clause := "package "+d.pkg, key{pkg: d.pkg, space: isPackage}
	if d.symbol != "" {
		subject = strings.TrimSpace(cmp.Or(c.now[clause].value, path.Base(d.pkg))) + "." + d.symbol
	}
	found := change.New(v.class, f.at, subject, v.reason)
	found.Package, found.Symbol = d.pkg, d.symbol
	c.found[d], c.here[d] = found, true
}

func (c *comparison) run() {
	c.followRenames()

	for k, old := range c.old {
		switch now, kept := c.now[k]; {
		case old.fact == now.fact || c.implied(old.fact):
		case kept && old.kind == isUnkeyed && !reordered(old.fact, now.fact):
		case kept:
			c.report(now, c.changed(old.fact, now.fact))
		case k.space == "" || k.space == isPackage:
			c.report(old, c.removed(old.fact))
		default: // a property is lost, and what had it is still in the source
			c.report(placed{old.fact, cmp.Or(c.now[subject(old.fact)].at, old.at)}, c.removed(old.fact))
		}
	}
	for k, now := range c.now {
		if !c.old.has(k) && !c.implied(now.fact) {
			c.report(now, c.added(now.fact))
		}
	}
}

// subject gives the key of the declaration that a fact is a part or property of.
func subject(f fact) key {
	if f.aboutName() {
		return key{f.pkg, f.owner, "", f.name}
	}
	if f.owner != "" {
		return ref{f.pkg, f.owner}.key()
	}
	return key{pkg: f.pkg, space: isPackage}
}

// implied reports whether the fact comes or goes with something larger, whose
// change says it all.
func (c *comparison) implied(f fact) bool {
	cameOrWent := func(k key) bool { return c.old.has(k) != c.now.has(k) }
	switch {
	case f.kind == isPackage:
		return false
	case c.format1 && !f.inFormat1():
		return true // it may well have held then too
	case (f.kind == isImplements || f.kind == isBase) && cameOrWent(refIn(f.pkg, f.name).key()):
		return true
	case cameOrWent(subject(f)):
		return true
	case f.owner == "" || f.kind == isDeprecated:
		return false
	}

	owner := ref{f.pkg, f.owner}.key()
	return shape(c.old[owner].fact) != shape(c.now[owner].fact)
}

// shape tells apart the types whose parts cannot be compared with each other.
func shape(f fact) string {
	_, rest := typeParameters(f.value)
	switch {
	case f.kind != isType:
		return f.kind
	case strings.HasPrefix(rest, " = "):
		return "alias"
	case rest == " interface":
		return "interface"
	}
	return isType
}
