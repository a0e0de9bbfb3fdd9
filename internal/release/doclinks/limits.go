package doclinks

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A Markdown file is refused past any of these. The time or memory that parsing takes
// grows faster than the file with each but the first.
const (
	maxPage = 4 << 20
	// maxNesting counts the quotes and lists that one line opens.
	maxNesting = 200
	// maxDefinitions counts link and footnote definitions.
	maxDefinitions = 20_000
	// maxMarks counts the brackets, stars and underscores of one paragraph, heading or cell.
	maxMarks = 4000
	// maxCells counts the cells of all tables, in which a short row is filled up.
	maxCells = 1_000_000
)

func checkLines(file string, source []byte) error {
	var number, definitions, columns, cells int
	for line := range bytes.Lines(source) {
		number, definitions = number+1, definitions+bytes.Count(line, []byte("]:"))
		markers := line[:len(line)-len(bytes.TrimLeft(line, "> \t-*+.)0123456789"))]
		depth := 0
		for _, marker := range []string{">", "- ", "* ", "+ ", ". ", ") "} {
			depth += bytes.Count(markers, []byte(marker))
		}
		columns = tableWidth(line, columns)
		switch cells += columns; {
		case cells > maxCells:
			return finding.Problemf(file, number, "the file's tables have more than %d cells", maxCells)
		case depth > maxNesting:
			return finding.Problemf(file, number, "the line nests deeper than %d", maxNesting)
		case definitions > maxDefinitions:
			return finding.Problemf(file, number, "the file defines more than %d links", maxDefinitions)
		}
	}
	return nil
}

// tableWidth gives the most columns that a line's table can have, from those of
// the line before. A line of dashes and bars may begin one, and a blank line ends it.
func tableWidth(line []byte, before int) int {
	switch {
	case len(bytes.TrimSpace(line)) == 0:
		return 0
	case len(bytes.Trim(line, "|-:> \t\r\n")) == 0:
		return max(before, bytes.Count(line, []byte("|")))
	}
	return before
}

// A markCounter is an inline parser that comes before all others. It takes
// nothing until a block has too many marks, and from then on every line.
type markCounter struct {
	block ast.Node
	marks int
	// overAt is the offset of the first mark too many, or 0.
	overAt int
}

func (*markCounter) Trigger() []byte { return []byte("![]*_") }

func (c *markCounter) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, at := reader.PeekLine()
	if c.overAt == 0 {
		if block != c.block {
			c.block, c.marks = block, 0
		}
		if c.marks++; c.marks <= maxMarks {
			return nil
		}
		c.overAt = at.Start
	}
	reader.Advance(len(line))
	return ast.NewText()
}
