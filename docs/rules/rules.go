// Package rules gives the manual page of each of qualitygate's own rules. A page
// is the README.md in the directory of its rule.
package rules

import (
	_ "github.com/qualitygate/qualitygate/internal/engine" // registers the rules of every gate
	"github.com/qualitygate/qualitygate/internal/rule"
)

// Page gives a rule's page as Markdown, or "" for a rule that has none. A page
// is a title, a one-sentence summary, and then its sections.
func Page(name string) string {
	r, _ := rule.Lookup(name)
	return r.Page
}
