package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Summarize puts the figures and the failed tests into a report, with all that the
// figures leave out, and gives the report its formats.
func Summarize(rep *report.Report, s *scope.Scope, data *record.Data, res *verdict.Result, byFile bool) {
	r := &renderer{Result: res, data: data, byFile: byFile}
	figures := r.figures(s.Excluded)
	figureFields.Set(rep, figures)

	rep.Summary.Packages, rep.Summary.Files = len(s.Set.Selected), len(s.Files)
	rep.Summary.Generated, rep.Summary.Excluded = len(s.Generated), len(s.Excluded)
	rep.Summary.Suppressed = figures.Ignored.Branches + figures.Ignored.Functions + figures.Ignored.Statements
	rep.Summary.Unbuilt = len(figures.Unbuilt)
	rep.Failures = append(rep.Failures, data.Failures()...)
	if len(figures.Unbuilt)+len(figures.UnbuiltCode) > 0 {
		rep.Notes = append(rep.Notes, r.unbuiltNote(rep.Dir))
	}

	r.aside = r.leftOut(s, figures.ErrorReturns)
	rep.Verdict = r.headline()
	rep.Formats = map[string]report.Format{"text": r.text, "html": r.html, "lcov": r.lcov, "cobertura": r.cobertura,
		"coverprofile": r.coverprofile, "badge": r.badge}
}

// SummarizeChange adds the figures of the code that has changed since a git ref.
func SummarizeChange(rep *report.Report, ref string, changed *verdict.Result) {
	changedFields.Set(rep, changedJSON{newFourRatios(changed.Totals)})

	var figures []string
	for _, m := range verdict.Metrics {
		count := changed.Totals[m]
		figures = append(figures, fmt.Sprintf("%s %s (%d of %d)", m, count, count.Covered, count.Total))
	}
	rep.Verdict = fmt.Sprintf("changed since %s: %s; all code: %s", ref, strings.Join(figures, ", "), rep.Verdict)
}

// headline gives the four figures, and in brackets what they leave out.
func (r *renderer) headline() string {
	var figures []string
	for _, m := range verdict.Metrics {
		figures = append(figures, fmt.Sprintf("%s %s", m, r.Totals[m]))
	}

	text := strings.Join(figures, ", ")
	if r.aside != nil {
		text += " (" + strings.Join(r.aside, "; ") + ")"
	}
	return text
}

// leftOut has a phrase for each reason that something is not in the totals.
func (r *renderer) leftOut(s *scope.Scope, returns errorReturnsJSON) []string {
	var phrases []string
	add := func(what, why string) {
		if what != "" {
			phrases = append(phrases, what+" "+why)
		}
	}
	add(spell(r.CountOf(verdict.Unbuilt)), "unbuilt")
	add(spell(r.CountOf(verdict.Ignored)), "ignored")
	add(some(len(s.Excluded), "file"), "excluded")
	add(some(len(s.Generated), "file"), "generated")

	if returns.Budget > 0 {
		phrases = append(phrases, fmt.Sprintf("%s, budget %d", spelling.Count(returns.Untested, "untested error return"), returns.Budget))
	}
	return phrases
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

// some is spelling.Count, but gives "" for none.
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

func relativePaths(base string, files []*source.File) []string {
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
	return relativePaths(base, files)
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
