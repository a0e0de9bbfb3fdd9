// Package change classes the differences between two states of a contract.
package change

import (
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// The classes of a difference.
const (
	Breaking     = "breaking"
	Compatible   = "compatible"
	Unclassified = "unclassified"
)

// Patch is what a user can call an unclassified change that needs no more than a
// patch version. It is the class of no finding.
const Patch = "patch"

// CheckClass refuses what an unclassified change cannot be said to be.
func CheckClass(class string) error {
	if !slices.Contains([]string{Breaking, Compatible, Patch}, class) {
		return errors.New("want breaking, compatible or patch")
	}
	return nil
}

// New makes the finding for a difference.
func New(class string, at finding.Place, subject, reason string) finding.Finding {
	return finding.Finding{Rule: "contract", Place: at, Change: class, Message: subject + ": " + reason}
}

// FromTo spells a change of value. Long values are left to the diff.
func FromTo(what, old, now string) string {
	if utf8.RuneCountInString(old+now) > 240 {
		return what + " changed"
	}
	return what + " changed from " + old + " to " + now
}
