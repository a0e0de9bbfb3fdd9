package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report/help"
	"github.com/qualitygate/qualitygate/internal/report/kit"
	"github.com/qualitygate/qualitygate/internal/report/layers"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
	//go:embed page/map.js
	mapJS string
)

// A report with no more findings than this opens with their source showing.
const maxOpen = 20

// A page is what the HTML template shows.
type page struct {
	*Report
	Project, Word, Tone string
	Errors, Cautions    []string
	Rules               []pageRule
	Packages            []pagePackage
	Drawings            []layers.Drawing
	Open                bool
	kit.Assets
}

type pageRule struct{ Name, Summary string }

type pagePackage struct {
	Dir, Name string
	Findings  []pageFinding
}

type pageFinding struct {
	finding.Finding
	// ID stays while the finding's code moves within its package.
	ID       string
	Excerpts []excerpt
	// Others are the related places that no excerpt shows.
	Others []string
}

// Excess is the score as a multiple of its limit, by which those of different rules compare.
func (f pageFinding) Excess() string {
	return fmt.Sprintf("%.4g", float64(f.Score)/float64(max(f.Limit, 1)))
}

// Suffix follows the file in the address of the finding's line.
func (f pageFinding) Suffix() string { return strings.TrimSuffix(fmt.Sprint(":", f.Line), ":0") }

// writeHTML writes one file that needs nothing else, and reads without scripts too.
func writeHTML(out *bytes.Buffer, r *Report, _ Style) error {
	p := page{
		Report: r, Project: filepath.Base(r.Root), Word: r.verdict(), Tone: [...]string{"pass", "fail", "unchecked"}[r.ExitCode()],
		Cautions: r.cautions(), Open: len(r.Findings) <= maxOpen,
		Assets: kit.With(pageCSS, mapJS+pageJS),
	}
	for _, problem := range r.RelativeProblems(r.Root) {
		p.Errors = append(p.Errors, problem.Error())
	}
	findings := r.classed(r.Root)
	for _, g := range groupBy(findings, ruleOf) {
		p.Rules = append(p.Rules, pageRule{g.key, help.For(g.key).Summary})
	}
	p.Packages, p.Drawings = pagePackages(r, findings), layers.Draw(findings)

	var text bytes.Buffer
	err := template.Must(template.New("").Funcs(template.FuncMap{
		// The page is made to be passed on, so here names are masked too.
		"inline":    func(text string) string { return Inline(r.mask(text)) },
		"multiline": func(text string) string { return multiline(r.mask(text)) },
		"count":     spelling.Count,
		"quoted":    quoted,
		"place":     func(name, suffix string) template.HTMLAttr { return linkTo(Inline(r.mask(name)) + suffix) },
	}).Parse(pageHTML)).Execute(&text, p)
	out.Write(bytes.ReplaceAll(text.Bytes(), []byte(logCommand), []byte("##&#91;")))
	return err
}

func ruleOf(f finding.Finding) string { return f.Rule }

// linkTo gives the attributes of a link to a place in the page.
func linkTo(place string) template.HTMLAttr {
	address := (&url.URL{Path: place}).EscapedPath()
	return template.HTMLAttr(fmt.Sprintf(`href="#%s" data-place="%s"`, template.HTMLEscapeString(strings.ReplaceAll(address, "&", "%26")), template.HTMLEscapeString(place)))
}

func pagePackages(r *Report, findings []finding.Finding) (packages []pagePackage) {
	files := newSources(r.Root)
	files.prepare = r.mask
	seen := map[string]int{}
	for _, g := range groupBy(findings, func(f finding.Finding) string { return path.Dir(f.File) }) {
		p := pagePackage{Dir: g.key, Name: g.key}
		if p.Dir == "." {
			p.Name = filepath.Base(r.Root) + " (root)"
		}
		for _, f := range g.findings {
			// Other gates point at snapshots, or at what should not be published.
			shown := illustrate(f, files, r.Gate == "static")
			shown.ID = "f-" + r.fingerprint(f, seen)[:12]
			p.Findings = append(p.Findings, shown)
		}
		packages = append(packages, p)
	}
	return packages
}

// quoted sets as code what a message has between backticks.
func quoted(text string) template.HTML {
	var b strings.Builder
	parts := strings.Split(template.HTMLEscapeString(Inline(text)), "`")
	for i, part := range parts {
		switch {
		case i%2 == 0:
			b.WriteString(part)
		case i == len(parts)-1:
			b.WriteString("`" + part)
		default:
			fmt.Fprintf(&b, "<code>%s</code>", part)
		}
	}
	return template.HTML(b.String())
}
