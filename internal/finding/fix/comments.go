package fix

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// dropsComment reports whether a line of a comment is gone from the edited file.
// One that was moved, spaced anew, wrapped or corrected is still there.
func dropsComment(old, edited *ast.File) bool {
	gone, added := commentLines(old), commentLines(edited)
	gone, added = subtract(gone, added), subtract(added, gone)

	// Wrapping moves words from one line to another.
	wrapped := strings.Join(added, "")
	for _, line := range gone {
		if before, after, ok := strings.Cut(wrapped, line); ok {
			wrapped = before + after
			continue
		}

		i := slices.IndexFunc(added, func(other string) bool { return isCorrection(line, other) })
		if i < 0 {
			return true
		}
		added = slices.Delete(added, i, i+1)
	}
	return false
}

// isCorrection reports whether at least half of a line is unchanged in the other.
func isCorrection(line, other string) bool {
	return 2*levenshtein.ComputeDistance(line, other) <= max(len(line), len(other))
}

// commentLines gives each line of text in the comments, without markers and spaces.
func commentLines(file *ast.File) []string {
	var lines []string
	for _, group := range file.Comments {
		for _, c := range group.List {
			for line := range strings.Lines(c.Text) {
				if text := strings.Trim(strings.Join(strings.Fields(line), ""), "/*"); text != "" {
					lines = append(lines, text)
				}
			}
		}
	}
	return lines
}

// subtract takes one line from a for each equal one in b.
func subtract(a, b []string) []string {
	counts := map[string]int{}
	for _, line := range b {
		counts[line]++
	}
	return slices.DeleteFunc(slices.Clone(a), func(line string) bool {
		counts[line]--
		return counts[line] >= 0
	})
}
