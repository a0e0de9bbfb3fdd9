// Package spelling finds the words for messages: a number with its noun, and the
// valid name that a mistyped one was meant to be.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the quadratic comparison; no valid name comes near it.
const longest = 64

// Nearest gives the valid name that is most like name, and whether it is near
// enough to have been meant.
func Nearest(name string, valid []string) (nearest string, near bool) {
	name = strings.ToLower(name[:min(len(name), longest)])
	least := longest + 1
	for _, candidate := range valid {
		if d := levenshtein.ComputeDistance(name, strings.ToLower(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	return nearest, least <= max(2, len(name)/2)
}

// Hint gives the end of a message about an unknown name: the nearest valid one,
// or all of them when none is near and they are few.
func Hint(name string, valid []string) string {
	switch nearest, near := Nearest(name, valid); {
	case near:
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(valid) > 0 && len(valid) <= 20:
		return "; choose from " + strings.Join(valid, ", ")
	}
	return ""
}
