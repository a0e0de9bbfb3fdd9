package source

import (
	"go/build/constraint"
	"go/version"
	"maps"
	"slices"
	"strings"
)

// maxBuilds bounds the search for a build that has two files.
const maxBuilds = 1 << 12

var (
	unixSystems = strings.Fields(`aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris`)
	// A system on the left also sets the tag on the right.
	impliedSystems = map[string]string{"android": "linux", "illumos": "solaris", "ios": "darwin"}
	compilers      = []string{"gc", "gccgo"}
)

// Together reports whether some choice of platform, compiler, Go release and
// tags builds both files. A standalone file is built with no other. Constraints
// with too many tags to try are taken to be compatible.
func Together(f, g *File) bool {
	switch {
	case f == g:
		return true
	case f.Standalone() || g.Standalone():
		return false
	case f.Constraint() == nil || g.Constraint() == nil:
		return true
	}
	both := and(f.Constraint(), g.Constraint())
	choices := choicesFor(tagsOf(both))
	builds := 1
	for _, choice := range choices {
		if builds *= len(choice); builds > maxBuilds {
			return true
		}
	}
	for build := range builds {
		var set []string
		for _, choice := range choices {
			set = append(set, choice[build%len(choice)]...)
			build /= len(choice)
		}
		if both.Eval(func(tag string) bool { return slices.Contains(set, tag) }) {
			return true
		}
	}
	return false
}

func tagsOf(expr constraint.Expr) []string {
	tags := map[string]bool{}
	expr.Eval(func(tag string) bool { // Eval visits every tag
		tags[tag] = true
		return false
	})
	return slices.Sorted(maps.Keys(tags))
}

// A choice is one decision about a build. Each alternative lists the tags that it sets.
type choice [][]string

// choicesFor gives the independent decisions that settle the tags.
func choicesFor(tags []string) []choice {
	equal := func(value, tag string) bool { return value == tag }
	releases := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !version.IsValid(tag) })
	choices := []choice{
		choose(systems, tags, systemSets),
		choose(architectures, tags, equal),
		choose(compilers, tags, equal),
		choose(append(releases, "go1"), releases, func(release, tag string) bool { return version.Compare(tag, release) <= 0 }),
	}
	settled := slices.Concat(systems, architectures, compilers, releases, []string{"unix"})
	for _, tag := range tags {
		if !slices.Contains(settled, tag) {
			choices = append(choices, choice{nil, {tag}})
		}
	}
	return choices
}

// choose gives the choice among values, of which those that set the same tags are one.
func choose(values, tags []string, sets func(value, tag string) bool) choice {
	var c choice
	for _, value := range values {
		c = append(c, slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !sets(value, tag) }))
	}
	slices.SortFunc(c, slices.Compare)
	return slices.CompactFunc(c, slices.Equal)
}

func systemSets(system, tag string) bool {
	return tag == system || tag == impliedSystems[system] || tag == "unix" && slices.Contains(unixSystems, system)
}
