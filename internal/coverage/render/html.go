package render

import (
	"bytes"
	_ "embed"
	"html/template"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/report/kit"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// A page is what page.html shows.
type page struct {
	Title   string
	Outcome string
	// Messages say why the gate has not passed, and Aside what it has left out.
	Messages, Aside []string
	Totals          verdict.Counts
	Metrics         []verdict.Metric
	// Tree is for the script, which sorts and draws it.
	Tree     []treeFile
	Listings []listing
	Tests    *testIndex
	kit.Assets
}

type treeFile struct {
	Path   string         `json:"path"`
	Counts verdict.Counts `json:"counts"`
	Gaps   int            `json:"gaps"`
}

// html writes one page that needs no other file.
func (r renderer) html(out *bytes.Buffer, rep *report.Report, _ report.Style) error {
	p := page{Title: filepath.Base(r.Root), Outcome: [...]string{"pass", "fail", "unchecked"}[rep.ExitCode()],
		Messages: slices.Clone(rep.Failures), Aside: slices.Concat(r.aside, rep.Notes, rep.Warnings),
		Totals: r.Totals, Metrics: verdict.Metrics[:], Tree: []treeFile{}, Assets: kit.With(pageCSS, pageJS)}
	p.Tests = &testIndex{names: map[record.Test]int{}, sets: map[string]int{}}
	for _, problem := range rep.RelativeProblems(r.Root) {
		p.Messages = append(p.Messages, problem.Error())
	}
	// The mutation gate writes this page too, with its own findings.
	survivors := map[string][]finding.Finding{}
	for _, f := range rep.Findings {
		if f.Rule == rule.Mutant {
			survivors[f.File] = append(survivors[f.File], f)
		}
	}

	for _, pack := range r.packages() {
		if pack.Module.Dir == r.Root {
			p.Title = pack.Module.Path
		}
		for _, f := range pack.files {
			path := source.Rel(r.Root, f.Path)
			p.Tree = append(p.Tree, treeFile{path, f.Counts, len(f.Gaps) + len(survivors[f.Path])})
			notes := map[int][]string{}
			p.Tests.addButtons(notes, f, r.data.Files[f.Key])
			addSurvivors(notes, survivors[f.Path])
			p.Listings = append(p.Listings, listing{path, markUp(f, notes)})
		}
	}
	funcs := template.FuncMap{"figure": figure}
	return template.Must(template.New("page.html").Funcs(funcs).Parse(pageHTML)).Execute(out, p)
}
