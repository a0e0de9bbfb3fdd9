package goapi

import (
	"regexp"
	"slices"
	"strings"
)

var (
	typeParameter = regexp.MustCompile(`\$\d+`)
	// comparableTerm matches the terms that are known to be comparable by their spelling.
	comparableTerm = regexp.MustCompile(`^~?(\*.*|bool|byte|string|uintptr|(u?int|float|complex)\d*)$`)
)

// looser reports whether every call that met a function's old type parameters
// meets its new ones. Each is a name and a constraint.
func (c *comparison) looser(pkg string, old, now []string) bool {
	return slices.EqualFunc(old, now, func(was, is string) bool {
		name, was, _ := strings.Cut(was, " ")
		_, is, _ = strings.Cut(is, " ")
		had, has := c.outside.demands(c.ctx, c.old, pkg, was), c.outside.demands(c.ctx, c.now, pkg, is)
		for _, demand := range had {
			// Calls infer other parameters from a demand that names them, as E from ~[]E.
			infers := slices.ContainsFunc(typeParameter.FindAllString(demand, -1), func(p string) bool { return p != name })
			if infers && len(split(demand, " | ")) == 1 && !slices.Contains(has, demand) && !slices.Contains(has, "~"+demand) {
				return false
			}
		}
		return was == is || !slices.ContainsFunc(has, func(demand string) bool {
			return !slices.ContainsFunc(had, func(given string) bool { return implies(given, demand) })
		})
	})
}

// implies reports whether a type that meets one demand meets another.
func implies(given, demand string) bool {
	allowed := split(demand, " | ")
	return !slices.ContainsFunc(split(given, " | "), func(term string) bool {
		return !slices.Contains(allowed, term) && !slices.Contains(allowed, "~"+term) && (demand != isComparable || !comparableTerm.MatchString(term))
	})
}
