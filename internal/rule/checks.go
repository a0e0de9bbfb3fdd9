package rule

import (
	"slices"
	"strings"
)

// Listed reads one of staticcheck's lists of checks, in which the last entry that
// names the rule decides whether it is on. Only its own rules are ever named.
func (r Rule) Listed(checks []string) (on, named bool) {
	if r.Lint == nil {
		return false, false
	}
	category := strings.TrimRight(r.Name, "0123456789")
	for _, entry := range slices.Backward(checks) {
		pattern, off := strings.CutPrefix(strings.ToUpper(entry), "-")
		prefix, wild := strings.CutSuffix(pattern, "*")
		// "S*" is the S checks and not SA or ST.
		if pattern == r.Name || pattern == "ALL" || pattern == "*" || wild && len(prefix) >= len(category) && strings.HasPrefix(r.Name, prefix) {
			return !off, true
		}
	}
	return false, false
}
