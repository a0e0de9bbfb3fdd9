// Package help gives the manual page of any rule: ours from their descriptors, and
// those of vet and staticcheck from their analyzers.
package help

import (
	"fmt"
	"go/doc/comment"
	"strings"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// A Page explains one rule.
type Page struct {
	// Summary is one line of Markdown.
	Summary string
	// Markdown is the whole page: a title, the summary, and the rest.
	Markdown string
	// URL is where the rule's own makers publish it. Our rules have none.
	URL string
}

// For gives the page of a rule. It is empty for a name that is no rule.
func For(name string) Page {
	r, _ := rule.Lookup(name)
	switch {
	case r.Lint != nil:
		return staticcheckPage(r)
	case r.Analyzer != nil:
		return vetPage(r)
	}
	page := r.Page
	_, body, _ := strings.Cut(page, "\n\n")
	summary, _, _ := strings.Cut(body, "\n")
	return Page{Summary: summary, Markdown: page}
}

func vetPage(r rule.Rule) Page {
	summary, rest, _ := strings.Cut(strings.TrimSpace(r.Analyzer.Doc), "\n\n")
	printer := comment.Printer{DocLinkBaseURL: "https://pkg.go.dev"}
	body := printer.Markdown(new(comment.Parser).Parse(rest))
	return foreignPage(r, summary, string(body), "This is a rule of go vet")
}

func staticcheckPage(r rule.Rule) Page {
	doc := r.Lint.Compile()
	body := doc.TextMarkdown
	if doc.Before != "" {
		body += fmt.Sprintf("\n\n## Bad\n\n```go\n%s\n```\n\n## Good\n\n```go\n%s\n```", doc.Before, doc.After)
	}
	if len(doc.Options) > 0 {
		body += fmt.Sprintf("\n\nIt reads `%s` from `staticcheck.conf`.", strings.Join(doc.Options, "` and `"))
	}
	if doc.NonDefault {
		body += fmt.Sprintf("\n\nIt is off unless `checks` in `staticcheck.conf` lists it, or `--only %s` asks for it.", r.Name)
	}
	return foreignPage(r, doc.TitleMarkdown, body, "This is a rule of staticcheck")
}

func foreignPage(r rule.Rule, summary, body, origin string) Page {
	page := Page{Summary: strings.Join(strings.Fields(summary), " "), URL: r.Analyzer.URL}
	page.Markdown = fmt.Sprintf("# %s\n\n%s\n\n", r.Name, page.Summary)
	if body = strings.Trim(body, "\n"); body != "" {
		page.Markdown += body + "\n\n"
	}
	page.Markdown += strings.TrimSuffix(origin+": "+page.URL, ": ") + "\n"
	return page
}
