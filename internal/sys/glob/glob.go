// Package glob gives the config's path patterns their meaning: doublestar
// globs, where a directory also covers its contents.
package glob

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxChoices bounds the groups in braces, whose alternatives multiply.
const maxChoices = 10

// Check says what is wrong with a pattern, if anything.
func Check(pattern string) error {
	switch {
	case strings.TrimSpace(pattern) == "":
		return fmt.Errorf("the glob %q is empty", pattern)
	case strings.Count(pattern, "{") > maxChoices:
		return fmt.Errorf("the glob %q has more than %d choices in braces", pattern, maxChoices)
	case !doublestar.ValidatePattern(pattern):
		return fmt.Errorf("%q is not a valid glob: check its brackets and braces", pattern)
	case strings.HasPrefix(pattern, "!"):
		return fmt.Errorf("%q is not a valid glob: a leading ! does not negate", pattern)
	}
	return nil
}

// Match reports whether pattern matches the slash-separated relative path rel,
// or a directory that holds it.
func Match(pattern, rel string) bool {
	pattern = clean(pattern)
	for {
		if doublestar.MatchUnvalidated(pattern, rel) {
			return true
		}
		parent := path.Dir(rel)
		if parent == rel || parent == "." {
			return pattern == "."
		}
		rel = parent
	}
}

// Any reports whether one of the patterns matches rel.
func Any(patterns []string, rel string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, rel) })
}

// Unmatched returns the patterns that match none of the paths.
func Unmatched(patterns, rels []string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return slices.ContainsFunc(rels, func(rel string) bool { return Match(pattern, rel) })
	})
}

// OnDisk reports whether pattern matches anything under dir.
func OnDisk(pattern, dir string) bool {
	found, _ := doublestar.Glob(os.DirFS(dir), clean(pattern), doublestar.WithNoFollow())
	return len(found) > 0
}

// Hint ends a message about a pattern that matches none of the paths, if it
// would as a line of .gitignore.
func Hint(pattern string, rels []string) string {
	if anywhere := "**/" + clean(pattern); len(Unmatched([]string{anywhere}, rels)) == 0 {
		return fmt.Sprintf("; %q would match in any directory", anywhere)
	}
	return ""
}

func clean(pattern string) string { return path.Clean(strings.TrimPrefix(pattern, "/")) }
