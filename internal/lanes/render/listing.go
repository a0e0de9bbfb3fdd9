package render

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/report"
)

// gap is the space between two columns.
const gap = 2

// listing is a report that is a table as text. On a terminal, cells wrap so that it fits.
func listing(gate string, lines [][]string) *report.Report {
	for _, cells := range lines {
		for i, cell := range cells {
			cells[i] = cmp.Or(report.Inline(strings.ReplaceAll(cell, "\t", " ")), "-")
		}
	}

	text := func(out *bytes.Buffer, _ *report.Report, style report.Style) error {
		var padded strings.Builder
		table := tabwriter.NewWriter(&padded, 0, 0, gap, ' ', 0)
		widths := fit(lines, style.Width)
		for _, cells := range lines {
			for slices.Max(cells) != "" {
				var heads []string
				heads, cells = firstLines(cells, widths)
				fmt.Fprintln(table, strings.Join(heads, "\t"))
			}
		}

		err := table.Flush()
		for line := range strings.Lines(padded.String()) {
			fmt.Fprintln(out, strings.TrimRight(line, " \n"))
		}
		return err
	}
	return &report.Report{Gate: gate, Formats: map[string]report.Format{"text": text}}
}

// fit narrows the widest columns until the table has at most a width, unless that is 0.
// The first column has what users copy, and stays whole.
func fit(lines [][]string, width int) []int {
	widths := make([]int, len(lines[0]))
	total := gap * (len(widths) - 1)
	for i := range widths {
		for _, cells := range lines {
			widths[i] = max(widths[i], utf8.RuneCountInString(cells[i]))
		}
		total += widths[i]
	}

	const narrowest = 8
	for rest := widths[1:]; width > 0 && total > width && slices.Max(rest) > narrowest; total-- {
		rest[slices.Index(rest, slices.Max(rest))]--
	}
	return widths
}

// firstLines takes from each cell what fits its column, in whole words if it can.
func firstLines(cells []string, widths []int) (heads, rests []string) {
	for i, cell := range cells {
		end := len(cell)
		if runes := []rune(cell); len(runes) > widths[i] {
			end = len(string(runes[:widths[i]]))
			if space := strings.LastIndexByte(cell[:end+1], ' '); space > 0 {
				end = space
			}
		}
		heads, rests = append(heads, cell[:end]), append(rests, strings.TrimLeft(cell[end:], " "))
	}
	return heads, rests
}
