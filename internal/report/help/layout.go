package help

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	listItem = regexp.MustCompile(`^ {0,3}(?:-|\d+\.) `)
	link     = regexp.MustCompile(`\[([^\[\]]+)\]\(https://pkg\.go\.dev/[^ )]*\)`)
	escape   = regexp.MustCompile("`[^`]*`|\\\\[[:punct:]]")
)

// Layout sets the page for a terminal: prose is wrapped at width, code is
// indented, tables are aligned, and headings go through bold.
func (p Page) Layout(width int, bold func(string) string) string {
	var out strings.Builder
	var rows [][]string
	fenced := false
	for line := range strings.SplitSeq(p.Markdown, "\n") {
		if !fenced && strings.HasPrefix(line, "|") {
			rows = append(rows, cells(line))
			continue
		}
		out.WriteString(table(rows, width, bold))
		rows = nil
		switch {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case fenced, strings.HasPrefix(line, "\t"), strings.HasPrefix(line, "    "):
			out.WriteString(strings.TrimRight("    "+strings.ReplaceAll(line, "\t", "    "), " ") + "\n")
		case strings.HasPrefix(line, "#"):
			out.WriteString(bold(strings.TrimLeft(line, "# ")) + "\n")
		default:
			marker := listItem.FindString(line)
			out.WriteString(Hang(marker, unescape(line[len(marker):]), width))
		}
	}
	return strings.TrimRight(out.String(), "\n") + "\n"
}

// unescape drops Markdown's backslashes, outside of code spans, and the addresses
// of Go's names.
func unescape(text string) string {
	return escape.ReplaceAllStringFunc(link.ReplaceAllString(text, "$1"), func(match string) string { return strings.TrimPrefix(match, `\`) })
}

// cells splits a table's row. The rule under the head has none.
func cells(row string) []string {
	if strings.Trim(row, "|-: ") == "" {
		return nil
	}
	parts := strings.Split(strings.ReplaceAll(row, `\|`, "\x00"), "|")
	parts = parts[1:max(len(parts)-1, 2)]
	for i, part := range parts {
		parts[i] = strings.NewReplacer("\x00", "|", "`", "").Replace(strings.TrimSpace(part))
	}
	return parts
}

// table aligns the columns, and wraps the last.
func table(rows [][]string, width int, bold func(string) string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var out strings.Builder
	for n, row := range rows {
		if row == nil {
			continue
		}
		lead := "  "
		for i, cell := range row[:len(row)-1] {
			lead += cell + strings.Repeat(" ", widths[i]+2-utf8.RuneCountInString(cell))
		}
		text := Hang(lead, row[len(row)-1], width)
		if n == 0 {
			text = bold(strings.TrimSuffix(text, "\n")) + "\n"
		}
		out.WriteString(text)
	}
	return out.String()
}

// Hang writes text after lead, and wraps it at width so that its later lines
// begin under its first. Where lead leaves it too little room, it goes below.
func Hang(lead, text string, width int) string {
	const least = 24
	var out strings.Builder
	indent := utf8.RuneCountInString(lead)
	if indent > width-least {
		out.WriteString(strings.TrimRight(lead, " ") + "\n")
		lead, indent = "      ", 6
	}
	line, gap := lead, ""
	for word := range strings.FieldsSeq(text) {
		if gap != "" && utf8.RuneCountInString(line+gap+word) > width {
			out.WriteString(line + "\n")
			line, gap = strings.Repeat(" ", indent), ""
		}
		line, gap = line+gap+word, " "
	}
	return out.String() + strings.TrimRight(line, " ") + "\n"
}
