// Package change classes the differences between two states of a contract.
package change

import (
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// The classes of a difference.
const (
	Breaking     = "breaking"
	Compatible   = "compatible"
	Unclassified = "unclassified"
)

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
