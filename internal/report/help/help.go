// Package help gives the manual page of any rule: ours from their descriptors, and
// those of vet and staticcheck from their analyzers.
package help

import (
	"fmt"
	"go/doc/comment"
	"strings"

	"go.yaml.in/yaml/v3"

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
	case r.Page == "" && r.Summary != "":
		return linterPage(r)
	}
	page := r.Page
	_, body, _ := strings.Cut(page, "\n\n")
	summary, _, _ := strings.Cut(body, "\n")
	return Page{Summary: summary, Markdown: page, URL: r.URL}
}

func vetPage(r rule.Rule) Page {
	summary, rest, _ := strings.Cut(strings.TrimSpace(r.Analyzer.Doc), "\n\n")
	printer := comment.Printer{DocLinkBaseURL: "https://pkg.go.dev"}
	body := printer.Markdown(new(comment.Parser).Parse(rest))
	r.URL = r.Analyzer.URL
	if r.OptIn {
		body = fmt.Appendf(body, "\n\nIt is off unless the settings of govet or `--enable %s` ask for it.", r.Name)
	}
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
	r.URL = r.Analyzer.URL
	if r.OptIn {
		body += fmt.Sprintf("\n\nIt is off unless the settings of the linter staticcheck or `--enable %s` ask for it.", r.Name)
	} else if doc.NonDefault {
		body += fmt.Sprintf("\n\nIt is off unless `checks` in `staticcheck.conf` lists it, or `--only %s` asks for it.", r.Name)
	}
	return foreignPage(r, doc.TitleMarkdown, body, "This is a rule of staticcheck")
}

func linterPage(r rule.Rule) Page {
	body := fmt.Sprintf("It is off until `--enable %s`, `%s.enable` or a golangci-lint config asks for it.", r.Name, r.Group)
	if r.Settings != nil {
		defaults, _ := yaml.Marshal(r.Settings()) // a struct of plain values
		body += fmt.Sprintf("\n\n## Options\n\nThese are the defaults of `%s.settings.%s`:\n\n```yaml\n%s```", r.Group, r.Name, defaults)
	}
	if r.Checks != nil {
		body += "\n\n## Checks\n\n`--only`, `--skip` and directives also take these names: " + strings.Join(r.Checks(), ", ") + "."
	}
	return foreignPage(r, r.Summary, body, "This is a linter of golangci-lint's")
}

func foreignPage(r rule.Rule, summary, body, origin string) Page {
	page := Page{Summary: strings.Join(strings.Fields(summary), " "), URL: r.URL}
	page.Markdown = fmt.Sprintf("# %s\n\n%s\n\n", r.Name, page.Summary)
	if body = strings.Trim(body, "\n"); body != "" {
		page.Markdown += body + "\n\n"
	}
	page.Markdown += strings.TrimSuffix(origin+": "+page.URL, ": ") + "\n"
	return page
}
