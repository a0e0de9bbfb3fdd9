package report

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// The page says what this leaves out.
const maxLineBytes = 400

// An excerpt is the source that explains a finding: of one file, or of two side by side.
type excerpt struct {
	// Titles name the sides, if there are two.
	Titles    []string
	Stretches []stretch
}

// A stretch is some rows, which the reader may have to unfold. A row has a cell for each side.
type stretch struct {
	Rows   [][]cell
	Folded bool
}

// A cell is a line of source. It is empty where one side has no line.
type cell struct {
	Number int
	Code   template.HTML
	Marked bool
	Notes  []string
}

// illustrate picks a finding's source: the copies of a clone, a function with the
// increments of its score, or the lines around the finding.
func illustrate(f finding.Finding, files sources, withSource bool) pageFinding {
	shown, rest := pageFinding{Finding: f}, f.Related
	switch {
	case !withSource || f.Line == 0 || f.Line > len(files.lines(f.File)):
	case scored(f):
		shown.Excerpts, rest = []excerpt{increments(f, files)}, nil
	case f.Rule == "dupdetect":
		shown.Excerpts, rest = copies(f, files)
	default:
		const context = 2
		var rows [][]cell
		for _, l := range files.between(f.File, f.Line-context, f.Line+context) {
			rows = append(rows, []cell{{Number: l.number, Code: l.markUp(nil), Marked: l.number == f.Line}})
		}
		shown.Excerpts = []excerpt{{Stretches: []stretch{{Rows: rows}}}}
	}
	for _, related := range rest {
		shown.Others = append(shown.Others, describe(related))
	}
	return shown
}

// increments shows a function with each increment on its line.
func increments(f finding.Finding, files sources) excerpt {
	notes := map[int][]string{}
	for _, related := range f.Related {
		notes[related.Line] = append(notes[related.Line], related.Message)
	}

	var rows [][]cell
	for _, l := range files.between(f.File, f.Line, max(f.Line, f.EndLine)) {
		rows = append(rows, []cell{{l.number, l.markUp(nil), notes[l.number] != nil, notes[l.number]}})
	}
	return excerpt{Stretches: fold(rows, 2)}
}

// fold hides the middle of each long run of rows that have no mark, and keeps some at its ends.
func fold(rows [][]cell, kept int) []stretch {
	marked := func(row []cell) bool { return slices.ContainsFunc(row, func(c cell) bool { return c.Marked }) }
	var stretches []stretch
	shownFrom := 0
	for from := 0; from < len(rows); from++ {
		to := from
		for to < len(rows) && !marked(rows[to]) {
			to++
		}
		if to-from > 3*kept {
			stretches = append(stretches, stretch{Rows: rows[shownFrom : from+kept]}, stretch{rows[from+kept : to-kept], true})
			shownFrom = to - kept
		}
		from = to
	}
	return append(stretches, stretch{Rows: rows[shownFrom:]})
}

// A line is a line of source, made safe to show, less the bytes that are over the limit.
type line struct {
	number int
	text   string
	over   int
}

// between gives those of the lines from first to last that the file has.
func (s sources) between(file string, first, last int) (lines []line) {
	all := s.lines(file)
	for n := max(first, 1); n <= min(last, len(all)); n++ {
		text := bom.Trim(strings.TrimRight(all[n-1], "\r\n"))
		lines = append(lines, line{n, Inline(text[:min(len(text), maxLineBytes)]), len(text) - maxLineBytes})
	}
	return lines
}

// markUp escapes a line, and tags its keywords, literals and comments, and the bytes that are
// changed. The tags are short, since a large report has hundreds of thousands.
func (l line) markUp(changed map[int]bool) template.HTML {
	tags := map[Class]string{Keyword: "b", Comment: "i", Literal: "q"}
	classes := Highlight([]byte(l.text))

	var b strings.Builder
	for from, to := 0, 0; from < len(l.text); from = to {
		for to < len(l.text) && classes[to] == classes[from] && changed[to] == changed[from] {
			to++
		}
		text := template.HTMLEscapeString(l.text[from:to])
		if tag := tags[classes[from]]; tag != "" {
			text = fmt.Sprintf("<%s>%s</%[1]s>", tag, text)
		}
		if changed[from] {
			text = "<u>" + text + "</u>"
		}
		b.WriteString(text)
	}

	if l.over > 0 {
		fmt.Fprintf(&b, "<i>… (%s)</i>", spelling.Count(l.over, "more byte"))
	}
	return template.HTML(b.String())
}
