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

// The page says what these leave out.
const (
	maxCopies    = 4
	maxCopyLines = 120
	maxLineBytes = 400
)

// An excerpt is the part of a file that explains a finding.
type excerpt struct {
	Title string
	Rows  []row
}

// A row is a line of source, or stands for Skipped lines.
type row struct {
	Number  int
	Code    template.HTML
	Marked  bool
	Notes   []string
	Skipped int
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
		rows := files.rows(f.File, f.Line-context, f.Line+context)
		for i := range rows {
			rows[i].Marked = rows[i].Number == f.Line
		}
		shown.Excerpts = []excerpt{{Rows: rows}}
	}
	for _, related := range rest {
		shown.Others = append(shown.Others, describe(related))
	}
	return shown
}

// increments shows a function with each increment on its line, and folds long
// stretches that have none.
func increments(f finding.Finding, files sources) excerpt {
	notes := map[int][]string{}
	for _, related := range f.Related {
		notes[related.Line] = append(notes[related.Line], related.Message)
	}
	var rows, quiet []row
	flush := func() {
		if n := len(quiet); n > 6 {
			quiet = slices.Replace(quiet, 2, n-2, row{Skipped: n - 4})
		}
		rows, quiet = append(rows, quiet...), nil
	}
	for _, r := range files.rows(f.File, f.Line, max(f.Line, f.EndLine)) {
		if notes[r.Number] == nil {
			quiet = append(quiet, r)
			continue
		}
		flush()
		r.Marked, r.Notes = true, notes[r.Number]
		rows = append(rows, r)
	}
	flush()
	return excerpt{Rows: rows}
}

// copies shows a clone's first copies, and marks the lines that differ from the
// first one's. A related place is a copy if it has a symbol.
func copies(f finding.Finding, files sources) (excerpts []excerpt, rest []finding.Related) {
	original := map[string]bool{}
	for i, c := range slices.Concat([]finding.Related{{Place: f.Place, Symbol: f.Symbol}}, f.Related) {
		if i > 0 && c.Symbol == "" || len(excerpts) == maxCopies {
			rest = append(rest, c)
			continue
		}
		last := min(c.EndLine, c.Line+maxCopyLines-1)
		rows := files.rows(c.File, c.Line, last)
		for j, r := range rows {
			text := strings.Join(strings.Fields(files.lines(c.File)[r.Number-1]), "")
			original[text] = original[text] || i == 0
			rows[j].Marked = text != "" && !original[text]
		}
		if last < c.EndLine {
			rows = append(rows, row{Skipped: c.EndLine - last})
		}
		excerpts = append(excerpts, excerpt{fmt.Sprintf("%s:%d  %s", c.File, c.Line, c.Symbol), rows})
	}
	return excerpts, rest
}

// rows gives those of the lines from first to last that the file has.
func (s sources) rows(file string, first, last int) []row {
	lines := s.lines(file)
	var rows []row
	for n := max(first, 1); n <= min(last, len(lines)); n++ {
		text := bom.Trim(strings.TrimRight(lines[n-1], "\r\n"))
		r := row{Number: n, Code: highlight(Inline(text[:min(len(text), maxLineBytes)]))}
		if over := len(text) - maxLineBytes; over > 0 {
			r.Code += template.HTML(fmt.Sprintf("<i>… (%s)</i>", spelling.Count(over, "more byte")))
		}
		rows = append(rows, r)
	}
	return rows
}

// highlight escapes a line of Go, and tags its keywords, literals and comments.
// The tags are short, since a large report has hundreds of thousands.
func highlight(line string) template.HTML {
	tags := map[Class]string{Keyword: "b", Comment: "i", Literal: "q"}
	classes := Highlight([]byte(line))

	var b strings.Builder
	for from, to := 0, 0; from < len(line); from = to {
		for to < len(line) && classes[to] == classes[from] {
			to++
		}
		text := template.HTMLEscapeString(line[from:to])
		if tag := tags[classes[from]]; tag != "" {
			text = fmt.Sprintf("<%s>%s</%[1]s>", tag, text)
		}
		b.WriteString(text)
	}
	return template.HTML(b.String())
}
