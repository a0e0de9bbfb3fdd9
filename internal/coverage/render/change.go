package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
)

var baseFields = report.DeclareFields[baseJSON]()

// baseJSON has the totals of the data that --base names.
type baseJSON struct {
	Base fourRatios `json:"base"`
}

// Totals gives the figures that saved data keeps for a later --base.
func Totals(counts verdict.Counts) map[string]record.Ratio {
	totals := map[string]record.Ratio{}
	for _, m := range verdict.Metrics {
		totals[m.String()] = record.Ratio{Covered: counts[m].Covered, Total: counts[m].Total}
	}
	return totals
}

// SummarizeBase adds a table of the figures of all code. Where they are not nil,
// it also has those of the changed code, and the difference from the base.
func SummarizeBase(rep *report.Report, all verdict.Counts, changed *verdict.Result, base map[string]record.Ratio) {
	row := func(title string, cell func(verdict.Metric) string) []string {
		cells := []string{title}
		for _, m := range verdict.Metrics {
			cells = append(cells, cell(m))
		}
		return cells
	}
	counts := func(title string, c verdict.Counts) []string {
		return row(title, func(m verdict.Metric) string {
			return fmt.Sprintf("%s (%d of %d)", figure(c[m]), c[m].Covered, c[m].Total)
		})
	}

	rows := [][]string{row("", verdict.Metric.String)}
	if changed != nil {
		rows = append(rows, counts("Changed code", changed.Totals))
	}
	rows = append(rows, counts("All code", all))

	if base != nil {
		var before verdict.Counts
		for _, m := range verdict.Metrics {
			before[m] = verdict.Count{Covered: base[m.String()].Covered, Total: base[m.String()].Total}
		}
		baseFields.Set(rep, baseJSON{newFourRatios(before)})

		points := func(m verdict.Metric) string {
			return fmt.Sprintf("%+.2f", float64(all[m].Hundredths()-before[m].Hundredths())/100)
		}
		rows = append(rows, counts("Base", before), row("Change, in points", points))
		named := row("", func(m verdict.Metric) string { return m.String() + " " + points(m) })
		rep.Notes = append(rep.Notes, "change from the base, in points: "+strings.Join(named[1:], ", "))
	}

	rep.Sections = append(rep.Sections, report.Section{Title: "Figures", Rows: rows})
	if changed != nil {
		rep.Sections = append(rep.Sections, report.Section{Title: "Gaps in the change that fail nothing", Places: otherGaps(changed, rep.Findings)})
	}
}

// otherGaps gives the gaps that are not among the findings.
func otherGaps(res *verdict.Result, findings []finding.Finding) []finding.Finding {
	var gaps []finding.Finding
	for _, f := range res.Files {
		for _, g := range f.Gaps {
			gap := f.Describe(g)
			if !slices.ContainsFunc(findings, func(found finding.Finding) bool { return found.Place == gap.Place }) {
				gaps = append(gaps, gap)
			}
		}
	}
	return gaps
}
