// Package render writes a coverage result in each of its formats.
package render

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// Names are the formats that only coverage has.
var Names = []string{"lcov", "cobertura", "coverprofile", "html", "badge"}

// DataFormats are those that other tools merge, and that cannot show a failed run.
var DataFormats = []string{"lcov", "cobertura", "coverprofile"}

type renderer struct {
	*verdict.Result
	data *record.Data
	// aside counts what is not in the totals, in a phrase for each reason.
	aside []string
	// byFile gives the table a row for each file, and not for each package.
	byFile bool
}

// A pack is the files of one package that have something to count.
type pack struct {
	*source.Package
	files  []*verdict.File
	counts verdict.Counts
}

func (r renderer) packages() []*pack {
	var packs []*pack
	for _, f := range r.Files {
		if f.Counts == (verdict.Counts{}) {
			continue
		}
		if len(packs) == 0 || packs[len(packs)-1].Package != f.Package {
			packs = append(packs, &pack{Package: f.Package})
		}
		p := packs[len(packs)-1]
		p.files = append(p.files, f)
		p.counts.Add(f.Counts)
	}
	return packs
}

// text writes a table of the packages, and then each finding with its line.
func (r renderer) text(out *bytes.Buffer, rep *report.Report, style report.Style) error {
	r.table(out, rep.Dir, style)
	if failures := r.data.Failures(); failures != nil && len(rep.Findings) > 0 {
		out.WriteString("\n")
		for _, failure := range failures {
			fmt.Fprintln(out, style.Red(report.Inline(failure)))
		}
		out.WriteString("Fix that first: a test that stops early leaves gaps such as those below.\n")
	}

	files := map[string]*verdict.File{}
	for _, f := range r.Files {
		files[f.Path] = f
	}
	for i, found := range rep.Relative(rep.Dir) {
		fmt.Fprintf(out, "\n%s %s %s\n", style.Bold(report.Inline(found.Location())+":"), report.Inline(sentence(found)), style.Faint("("+found.Rule+")"))
		excerpt(out, files[rep.Findings[i].File], found.Place, style)
	}
	out.WriteString("\n")
	return nil
}

// sentence gives a finding's message with what follows from it.
func sentence(found finding.Finding) string {
	text := found.Message
	for _, related := range found.Related {
		text += ", " + related.Message
	}
	return text
}

func (r renderer) table(out *bytes.Buffer, dir string, style report.Style) {
	type row struct {
		name   string
		counts verdict.Counts
	}
	var rows []row
	kind := "package"
	for _, p := range r.packages() {
		if !r.byFile {
			rows = append(rows, row{report.Inline(source.Rel(dir, p.Dir)), p.counts})
			continue
		}
		kind = "file"
		for _, f := range p.files {
			rows = append(rows, row{report.Inline(source.Rel(dir, f.Path)), f.Counts})
		}
	}

	width := len("package")
	for _, row := range rows {
		width = max(width, utf8.RuneCountInString(row.name))
	}
	if len(rows) != 1 {
		rows = append(rows, row{"total", r.Totals})
	}

	fraction := func(c verdict.Count) string { return fmt.Sprintf("%d/%d", c.Covered, c.Total) }
	room := func(m verdict.Metric) int { return max(3, len(fraction(r.Totals[m]))) }

	header := fmt.Sprintf("%-*s", width, kind)
	for _, m := range verdict.Metrics {
		header += fmt.Sprintf("  %*s", 8+room(m), m)
	}
	fmt.Fprintln(out, style.Bold(header))

	for _, row := range rows {
		fmt.Fprintf(out, "%-*s", width, row.name)
		for _, m := range verdict.Metrics {
			c := row.counts[m]
			fmt.Fprintf(out, "  %s %s", paint(c, style), style.Faint(fmt.Sprintf("%*s", room(m), fraction(c))))
		}
		out.WriteString("\n")
	}
}

// figure is a count's percentage where there is little room.
func figure(c verdict.Count) string {
	switch {
	case c.Total == 0:
		return "-"
	case c.Unknown > 0:
		return "≥" + c.Percent()
	}
	return c.Percent()
}

func paint(c verdict.Count, style report.Style) string {
	text := fmt.Sprintf("%7s", figure(c))
	switch c.Covered {
	case c.Total:
		return style.Green(text)
	case 0:
		return style.Red(text)
	}
	return style.Yellow(text)
}

// excerpt shows the line of a place, with a mark under its column.
func excerpt(out *bytes.Buffer, f *verdict.File, at finding.Place, style report.Style) {
	start := int(f.Pos(at.Line, 1) - f.Syntax().FileStart)
	line, _, _ := bytes.Cut(f.Text()[start:], []byte("\n"))
	shown := func(text []byte) string {
		return report.Inline(strings.ReplaceAll(strings.TrimLeft(string(text), " \t"+bom.Mark), "\t", " "))
	}

	fmt.Fprintf(out, "%s %s\n", style.Faint(fmt.Sprintf("%6d |", at.Line)), shown(bytes.TrimSpace(line)))
	if indent := utf8.RuneCountInString(shown(line[:at.Column-1])); indent > 0 {
		fmt.Fprintf(out, "%s %*s%s\n", style.Faint("       |"), indent, "", style.Red("^"))
	}
}
