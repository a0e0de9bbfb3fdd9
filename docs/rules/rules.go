// Package rules holds the manual page of each rule, so that the docs, the
// analyzers' help and `qualitygate explain` have one source.
package rules

import "embed"

//go:embed *.md
var pages embed.FS

// Page gives a rule's page as Markdown, or "" for a rule that has none. A page
// is a title, a one-sentence summary, and then its sections.
func Page(rule string) string {
	page, _ := pages.ReadFile(rule + ".md")
	return string(page)
}
