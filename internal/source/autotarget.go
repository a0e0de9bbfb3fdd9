package source

import (
	"go/build"
	"go/build/constraint"
	"io"
	"math/bits"
	"slices"
	"strings"
)

// An AutoTarget is a target with the packages that have a file for which it was chosen.
type AutoTarget struct {
	Target
	Packages []*Package
	// Files are the files for which it was chosen, and constraints their distinct conditions.
	Files       []*File
	constraints []constraint.Expr
}

// AutoTargets picks a small set of targets which, with base, build each of the files.
// It also gives the files that no target can build.
func AutoTargets(files []*File, base Target) (targets []*AutoTarget, unbuilt []*File) {
	left := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return base.builds(f.Constraint()) })
	// Platforms come first, so that a tag can join a target that is needed anyway.
	slices.SortStableFunc(left, func(f, g *File) int { return len(freeTags(f.Constraint())) - len(freeTags(g.Constraint())) })

	choices := choicesAmong(files)
	for _, f := range left {
		i := slices.IndexFunc(targets, func(t *AutoTarget) bool { return !t.hasRival(f, choices) && t.take(f) })
		if i >= 0 {
			continue
		}
		if t := newAutoTarget(f, base); t != nil {
			targets = append(targets, t)
		} else {
			unbuilt = append(unbuilt, f)
		}
	}
	return targets, unbuilt
}

// choicesAmong gives the sets of tags that some file's constraint names together.
// Such tags often pick one of several twins, as in `!small && !fast` for the
// default one, and then no build may have two of them.
func choicesAmong(files []*File) (choices [][]string) {
	for _, f := range files {
		if f.Constraint() == nil {
			continue
		}
		if tags := freeTags(f.Constraint()); len(tags) > 1 {
			choices = append(choices, tags)
		}
	}
	return choices
}

// hasRival reports whether the target has a tag that may be an alternative to one of the file's.
func (t *AutoTarget) hasRival(f *File, choices [][]string) bool {
	own := freeTags(f.Constraint())
	return slices.ContainsFunc(choices, func(tags []string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(own, tag) }) &&
			slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(t.Tags, tag) && !slices.Contains(own, tag) })
	})
}

// newAutoTarget tries the platform of base, then that without cgo, and then every port.
func newAutoTarget(f *File, base Target) *AutoTarget {
	candidates := []Target{base, {Tags: base.Tags, Cgo: new(false)}}
	for _, port := range ports {
		goos, goarch, _ := strings.Cut(port, "/")
		candidates = append(candidates, Target{GOOS: goos, GOARCH: goarch, Tags: base.Tags})
	}

	for _, candidate := range candidates {
		if t := (&AutoTarget{Target: candidate}); t.take(f) {
			return t
		}
	}
	return nil
}

// maxFreeTags bounds the search among the tags of one file.
const maxFreeTags = 8

// take adds the file, with the fewest tags that build it and keep the others built.
func (t *AutoTarget) take(f *File) bool {
	for _, tags := range subsets(freeTags(f.Constraint())) {
		wider := t.With(tags...)
		if !wider.builds(f.Constraint()) || slices.ContainsFunc(t.constraints, func(c constraint.Expr) bool { return !wider.builds(c) }) {
			continue
		}

		t.Target, t.Files = wider, append(t.Files, f)
		if !slices.ContainsFunc(t.constraints, func(c constraint.Expr) bool { return c.String() == f.Constraint().String() }) {
			t.constraints = append(t.constraints, f.Constraint())
		}
		if !slices.Contains(t.Packages, f.Package) {
			t.Packages = append(t.Packages, f.Package)
		}
		return true
	}
	return false
}

// subsets gives the smallest first.
func subsets(tags []string) [][]string {
	tags = tags[:min(len(tags), maxFreeTags)]
	all := make([][]string, 1<<len(tags))
	for set := 1; set < len(all); set++ {
		all[set] = append(slices.Clone(all[set&(set-1)]), tags[bits.TrailingZeros(uint(set))])
	}
	slices.SortStableFunc(all, func(a, b []string) int { return len(a) - len(b) })
	return all
}

// reservedTags are set by the toolchain, or mark files that are not meant to compile.
var reservedTags = strings.Fields("cgo unix gc gccgo tinygo race msan asan boringcrypto ignore tools")

// freeTags gives the tags in a constraint that a user could set.
func freeTags(expr constraint.Expr) []string {
	var tags []string
	// Eval asks about every tag, whatever the answers.
	expr.Eval(func(tag string) bool {
		reserved := strings.Contains(tag, ".") || slices.Contains(slices.Concat(systems, architectures, reservedTags), tag)
		if !reserved && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
		return false
	})
	return tags
}

// builds asks go/build about a file that has only the constraint, since that knows
// which tags imply others.
func (t Target) builds(expr constraint.Expr) bool {
	if expr == nil {
		return true
	}

	c := build.Default
	c.GOOS, c.GOARCH, _ = strings.Cut(t.platform(), "/")
	c.BuildTags = t.Tags
	c.CgoEnabled = c.CgoEnabled && t.platform() == Target{}.platform()
	if t.Cgo != nil {
		c.CgoEnabled = *t.Cgo
	}
	c.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("//go:build " + expr.String() + "\n\npackage p\n")), nil
	}
	built, _ := c.MatchFile("", "p.go") // the text is well formed
	return built
}
