package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"path"
	"path/filepath"
	"strings"

	"github.com/qualitygate/qualitygate/internal/report/layers"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report/help"
	"github.com/qualitygate/qualitygate/internal/report/treemap"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

// A report with no more findings than this opens with their source showing.
const maxOpen = 20

// The treemap is laid out at this size, in about the pixels that it gets.
var mapArea = treemap.Rect{W: 800, H: 260}

// A page is what the HTML template shows.
type page struct {
	*Report
	Project, Word, Tone string
	Errors, Cautions    []string
	Rules               []pageRule
	Packages            []pagePackage
	Drawings            []layers.Drawing
	Open                bool

	CSS        template.CSS
	Script     template.JS
	ScriptHash string
}

type pageRule struct {
	Name, Summary string
	Count, Share  int
}

type pagePackage struct {
	Dir string
	// Tile is in percent of the map, and Rule has the most findings in it.
	Tile     treemap.Rect
	Rule     string
	Findings []pageFinding
}

type pageFinding struct {
	finding.Finding
	Excerpts []excerpt
	// Others are the related places that no excerpt shows.
	Others []string
}

// writeHTML writes one file that needs nothing else, and reads without scripts too.
func writeHTML(out *bytes.Buffer, r *Report, _ Style) error {
	hash := sha256.Sum256([]byte(pageJS))
	p := page{
		Report: r, Project: filepath.Base(r.Root), Word: r.verdict(), Tone: [...]string{"pass", "fail", "unchecked"}[r.ExitCode()],
		Cautions: r.cautions(), Open: len(r.Findings) <= maxOpen,
		CSS: template.CSS(pageCSS), Script: template.JS(pageJS), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for _, problem := range r.RelativeProblems(r.Root) {
		p.Errors = append(p.Errors, problem.Error())
	}
	findings := r.classed(r.Root)
	rules := groupBy(findings, ruleOf)
	for _, g := range rules {
		p.Rules = append(p.Rules, pageRule{g.key, help.For(g.key).Summary, len(g.findings), 100 * len(g.findings) / len(rules[0].findings)})
	}
	p.Packages, p.Drawings = pagePackages(r, findings), layers.Draw(findings)

	var text bytes.Buffer
	err := template.Must(template.New("").Funcs(template.FuncMap{
		// The page is made to be passed on, so here names are masked too.
		"inline":    func(text string) string { return Inline(r.mask(text)) },
		"multiline": func(text string) string { return multiline(r.mask(text)) },
		"count":     spelling.Count,
		"quoted":    quoted,
	}).Parse(pageHTML)).Execute(&text, p)
	out.Write(bytes.ReplaceAll(text.Bytes(), []byte(logCommand), []byte("##&#91;")))
	return err
}

func ruleOf(f finding.Finding) string { return f.Rule }

func pagePackages(r *Report, findings []finding.Finding) []pagePackage {
	groups := groupBy(findings, func(f finding.Finding) string { return path.Dir(f.File) })
	weights := make([]int, len(groups))
	for i, g := range groups {
		weights[i] = len(g.findings)
	}
	files := newSources(r.Root)
	files.prepare = r.mask
	packages := make([]pagePackage, len(groups))
	for i, t := range treemap.Layout(weights, mapArea) {
		g, p := groups[i], &packages[i]
		p.Dir, p.Rule = g.key, groupBy(g.findings, ruleOf)[0].key
		if p.Dir == "." {
			p.Dir = filepath.Base(r.Root) + " (root)"
		}
		p.Tile = treemap.Rect{X: 100 * t.X / mapArea.W, Y: 100 * t.Y / mapArea.H, W: 100 * t.W / mapArea.W, H: 100 * t.H / mapArea.H}
		for _, f := range g.findings {
			// Other gates point at snapshots, or at what should not be published.
			p.Findings = append(p.Findings, illustrate(f, files, r.Gate == "static"))
		}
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
