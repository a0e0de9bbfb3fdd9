package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

var figureFields = report.DeclareFields[figuresJSON]()

type figuresJSON struct {
	Totals       map[string]any   `json:"totals"`
	Files        []map[string]any `json:"files"`
	Unbuilt      []string         `json:"unbuilt"`
	UnbuiltCode  []finding.Place  `json:"unbuiltCode"`
	Excluded     []string         `json:"excluded"`
	Ignored      map[string]int   `json:"ignored"`
	ErrorReturns errorReturns     `json:"errorReturns"`
}

// Summarize puts the figures into a report, with all that they leave out, and
// gives it the formats.
func Summarize(rep *report.Report, s *scope.Scope, res *verdict.Result) {
	r := renderer{Result: res}
	rep.Summary.Packages, rep.Summary.Files = len(s.Set.Selected), len(s.Files)
	rep.Summary.Generated, rep.Summary.Excluded = len(s.Generated), len(s.Excluded)
	ignored, unbuilt := res.Aside(verdict.Ignored), res.Aside(verdict.Unbuilt)
	rep.Summary.Suppressed = ignored[verdict.Branches] + ignored[verdict.Functions] + ignored[verdict.Statements]
	rep.Summary.Unbuilt = len(r.unbuiltFiles(res.Root))
	figureFields.Set(rep, figuresJSON{
		Totals: jsonCounts(res.Totals), Files: r.jsonFiles(),
		Unbuilt: r.unbuiltFiles(res.Root), UnbuiltCode: r.unbuiltCode(res.Root),
		Excluded: rels(res.Root, s.Excluded), Ignored: jsonAside(ignored), ErrorReturns: r.errorReturns(),
	})

	var figures []string
	for _, m := range verdict.Metrics {
		figures = append(figures, fmt.Sprintf("%s %s", m, res.Totals[m]))
	}
	for _, left := range [][2]string{
		{spell(unbuilt), "unbuilt"}, {spell(ignored), "ignored"},
		{some(len(s.Excluded), "file"), "excluded"}, {some(len(s.Generated), "file"), "generated"},
	} {
		if left[0] != "" {
			r.aside = append(r.aside, left[0]+" "+left[1])
		}
	}
	if e := r.errorReturns(); e.Budget > 0 {
		r.aside = append(r.aside, fmt.Sprintf("%s, budget %d", spelling.Count(e.Untested, "untested error return"), e.Budget))
	}
	if spell(unbuilt) != "" {
		rep.Notes = append(rep.Notes, r.unbuiltNote(rep.Dir))
	}
	if rep.Verdict = strings.Join(figures, ", "); r.aside != nil {
		rep.Verdict += " (" + strings.Join(r.aside, "; ") + ")"
	}
	rep.Formats = map[string]report.Format{"text": r.text, "lcov": r.lcov, "cobertura": r.cobertura, "coverprofile": r.coverprofile, "html": r.html}
}

// errorReturns are the untested blocks that only pass an error on.
type errorReturns struct {
	Untested int             `json:"untested"`
	Budget   int             `json:"budget"`
	Places   []finding.Place `json:"places"`
}

func (r renderer) errorReturns() errorReturns {
	places, budget := r.ErrorReturns()
	e := errorReturns{Untested: len(places), Budget: budget, Places: []finding.Place{}}
	for _, at := range places {
		e.Places = append(e.Places, finding.Place{File: source.Rel(r.Root, at.File), Line: at.Line})
	}
	return e
}

// unbuiltNote names the first places that are unbuilt.
func (r renderer) unbuiltNote(dir string) string {
	const shown = 8
	places := r.unbuiltFiles(dir)
	for _, at := range r.unbuiltCode(dir) {
		places = append(places, at.Location())
	}
	if more := len(places) - shown; more > 0 {
		places = append(places[:shown], fmt.Sprintf("and %d more, which --json lists", more))
	}
	return "unbuilt: " + strings.Join(places, ", ")
}

func some(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return spelling.Count(n, noun)
}

// spell gives "2 statements, 1 branch outcome", or "" for nothing.
func spell(n [len(verdict.Metrics)]int) string {
	parts := []string{some(n[verdict.Functions], "function"), some(n[verdict.Statements], "statement"), some(n[verdict.Branches], "branch outcome")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func rels(base string, files []*source.File) []string {
	names := []string{}
	for _, f := range files {
		names = append(names, source.Rel(base, f.Path))
	}
	return names
}

func (r renderer) unbuiltFiles(base string) []string {
	var files []*source.File
	for _, f := range r.Files {
		if f.Unbuilt {
			files = append(files, f.File.File)
		}
	}
	return rels(base, files)
}

// unbuiltCode gives the places where a constant condition rules code out.
func (r renderer) unbuiltCode(base string) []finding.Place {
	places := []finding.Place{}
	for _, f := range r.Files {
		unbuilt := func(i int) bool { return i >= 0 && f.Status[i] == verdict.Unbuilt }
		for i, it := range f.Items {
			if f.Unbuilt || !unbuilt(i) || unbuilt(it.Parent) || unbuilt(it.Previous) || slices.ContainsFunc(it.Via, unbuilt) {
				continue
			}
			places = append(places, finding.Place{File: source.Rel(base, f.Path), Line: f.Place(i).Line})
		}
	}
	return slices.Compact(places)
}

func jsonCounts(counts verdict.Counts) map[string]any {
	fields := map[string]any{}
	for _, m := range verdict.Metrics {
		count := map[string]int{"covered": counts[m].Covered, "total": counts[m].Total}
		if m == verdict.Branches {
			count["unknown"] = counts[m].Unknown
		}
		fields[m.String()] = count
	}
	return fields
}

func jsonAside(n [len(verdict.Metrics)]int) map[string]int {
	return map[string]int{"branches": n[verdict.Branches], "functions": n[verdict.Functions], "statements": n[verdict.Statements]}
}

func (r renderer) jsonFiles() []map[string]any {
	files := []map[string]any{}
	for _, p := range r.packages() {
		for _, f := range p.files {
			fields := jsonCounts(f.Counts)
			fields["file"], fields["package"] = source.Rel(r.Root, f.Path), p.ImportPath
			files = append(files, fields)
		}
	}
	return files
}
