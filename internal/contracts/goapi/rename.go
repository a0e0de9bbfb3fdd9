package goapi

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
)

// movedModules pairs each module that is gone with the one that has taken its
// place: another major version of it, or the only new one.
func movedModules(old, now []string) map[string]string {
	gone := slices.DeleteFunc(slices.Clone(old), func(m string) bool { return slices.Contains(now, m) })
	added := slices.DeleteFunc(slices.Clone(now), func(m string) bool { return slices.Contains(old, m) })
	moved := map[string]string{}
	for _, from := range gone {
		for _, to := range added {
			a, _, _ := module.SplitPathVersion(from)
			if b, _, _ := module.SplitPathVersion(to); a == b || len(old) == 1 && len(now) == 1 {
				moved[from] = to
			}
		}
	}
	return moved
}

// inModules gives the facts as they read once their modules have moved.
func (s facts) inModules(modules []string, moved map[string]string) facts {
	if len(moved) == 0 {
		return s
	}

	paths := map[string]string{}
	for k := range s {
		home := ""
		for _, m := range modules { // sorted, so the innermost comes last
			if strings.HasPrefix(k.pkg+"/", m+"/") {
				home = m
			}
		}
		if to, ok := moved[home]; ok {
			paths[k.pkg] = to + strings.TrimPrefix(k.pkg, home)
		}
	}

	return s.rewritten(func(r ref) ref {
		if to, ok := paths[r.pkg]; ok {
			r.pkg = to
		}
		return r
	})
}

// rewritten gives the facts with each declaration renamed, and each use of a type.
func (s facts) rewritten(rename func(ref) ref) facts {
	result := facts{}
	var definitions []placed
	for _, f := range s {
		defines := f.kind == isType && s.defines(ref{f.pkg, f.name})
		f = s.rewrite(f, rename)
		if result[f.key()] = f; defines {
			definitions = append(definitions, f)
		}
	}

	for _, f := range definitions { // a type replaces its alias
		result[f.key()] = f
	}
	return result
}

// rewrite renames what one of the facts is about, and the types that it mentions.
func (s facts) rewrite(f placed, rename func(ref) ref) placed {
	from := f.pkg
	if f.owner != "" {
		to := rename(ref{from, f.owner})
		f.pkg, f.owner = to.pkg, to.name
	} else if to := rename(ref{from, f.name}); f.kind != isDeprecated || to.name == f.name {
		f.pkg, f.name = to.pkg, to.name
	}

	respell := func(w string) string {
		if r := refIn(from, w); s[r.key()].kind == isType {
			return rename(r).in(f.pkg)
		}
		return w
	}
	if !f.aboutLayout() { // whose words are the names of fields
		f.value = word.ReplaceAllStringFunc(f.value, respell)
	}
	if f.kind == isImplements || f.kind == isEmbeds || f.kind == isBase {
		f.name = word.ReplaceAllStringFunc(f.name, respell)
	}
	return f
}

// followRenames gives old types the names that they have now, where no user can
// tell: the old name has become an alias, or users could never write it.
func (c *comparison) followRenames() {
	for {
		renames := c.findRenames()
		if len(renames) == 0 {
			return
		}
		before := c.old
		c.old = before.rewritten(func(r ref) ref {
			if to, ok := renames[r]; ok {
				return to
			}
			return r
		})
		for from, to := range renames {
			if !before.hidden(from) {
				c.old[from.key()] = c.now[from.key()] // the alias
			}
			c.report(placed{before[from.key()].fact, c.now[to.key()].at}, verdict{change.Compatible, "is now named " + to.in(from.pkg)})
		}
	}
}

// mayBeRenamed reports whether one type has gone and another has come, under a
// name that meant nothing else.
func (c *comparison) mayBeRenamed(from, to ref) bool {
	was, used := c.old[to.key()]
	free := !used || was.value == " = "+from.in(to.pkg)
	return free && c.old.defines(from) && !c.now.defines(from) && c.now.defines(to)
}

func (c *comparison) findRenames() map[ref]ref {
	renames, taken := map[ref]ref{}, map[ref]bool{}
	pair := func(from, to ref) {
		if _, paired := renames[from]; !paired && !taken[to] && c.mayBeRenamed(from, to) {
			renames[from], taken[to] = to, true
		}
	}
	for _, k := range slices.SortedFunc(maps.Keys(c.old), key.compare) {
		old, now := c.old[k], c.now[k]
		if old.value == now.value || old.aboutLayout() {
			continue
		}
		if target, alias := strings.CutPrefix(now.value, " = "); alias && old.kind == isType {
			pair(ref{k.pkg, k.name}, refIn(k.pkg, target))
		}
		was, is := correspondingWords(old.value, now.value)
		for i := range was {
			if from := refIn(k.pkg, was[i]); c.old.hidden(from) {
				pair(from, refIn(k.pkg, is[i]))
			}
		}
	}
	return renames
}

// correspondingWords gives the names in two types, if those differ in nothing else.
func correspondingWords(old, now string) (was, is []string) {
	if word.ReplaceAllString(old, "_") != word.ReplaceAllString(now, "_") {
		return nil, nil
	}
	is = word.FindAllString(now, -1)
	return word.FindAllString(old, len(is)), is
}
