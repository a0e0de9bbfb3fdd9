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
	var found []finding.Finding
	top := finding.Place{File: old.file, Line: 1}
	moved := movedModules(old.modules, a.modules)
	for from, to := range moved {
		found = append(found, change.New(change.Breaking, top, "module "+from, "is now "+to))
	}
	var shared []string
	for _, platform := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a.platforms)), maps.Keys(old.platforms))))) {
		switch {
		case old.platforms[platform] == nil:
			found = append(found, change.New(change.Unclassified, top, "platform "+platform, "is not recorded yet"))
		case a.platforms[platform] == nil:
			found = append(found, change.New(change.Unclassified, top, "platform "+platform, "is no longer recorded"))
		default:
			shared = append(shared, platform)
		}
	}
	on, findings := map[difference][]string{}, map[difference]finding.Finding{}
	for _, platform := range slices.Backward(shared) {
		c := &comparison{ctx: ctx, old: old.platforms[platform].inModules(old.modules, moved), now: a.platforms[platform],
			outside: a.outside[platform], found: findings, here: map[difference]bool{}}
		c.run()
		for d := range c.here {
			on[d] = slices.Insert(on[d], 0, platform)
		}
	}
	for d, f := range findings {
		if len(on[d]) < len(shared) {
			f.Message += " on " + strings.Join(on[d], ", ")
		}
		found = append(found, f)
	}
	// Whatever the rules above make of it, a snapshot that differs is out of date.
	if found == nil && a.String() != old.String() {
		found = append(found, change.New(change.Unclassified, top, "api", "is recorded differently"))
	}
	finding.Sort(found)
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
	outside  *outside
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
	if maps.EqualFunc(c.old, c.now, func(a, b placed) bool { return a.fact == b.fact }) {
		return
	}
	c.followRenames()
	for k, old := range c.old {
		switch now, kept := c.now[k]; {
		case c.implied(old.fact) || old.fact == now.fact:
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
	if f.kind == isDeprecated && f.name != isPackage {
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
	if f.kind == isPackage {
		return false
	}
	if iface := refIn(f.pkg, f.name).key(); f.kind == isImplements && c.old.has(iface) != c.now.has(iface) {
		return true
	}
	old, was := c.old[subject(f)]
	now, is := c.now[subject(f)]
	if f.owner == "" || f.kind == isDeprecated {
		return was != is
	}
	return was != is || shape(old.fact) != shape(now.fact)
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
