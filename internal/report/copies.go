package report

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// maxPairs bounds the copies that are shown beside the first. The others are listed.
const maxPairs = 3

// copies shows a clone's first copy beside each of the next. A related place is a copy if
// it has a symbol.
func copies(f finding.Finding, files sources) (excerpts []excerpt, rest []finding.Related) {
	title := func(p finding.Place, symbol string) string { return fmt.Sprintf("%s:%d  %s", p.File, p.Line, symbol) }
	for _, c := range f.Related {
		if c.Symbol == "" || len(excerpts) == maxPairs {
			rest = append(rest, c)
			continue
		}
		rows := align(files.between(f.File, f.Line, f.EndLine), files.between(c.File, c.Line, c.EndLine))
		excerpts = append(excerpts, excerpt{[]string{title(f.Place, f.Symbol), title(c.Place, c.Symbol)}, fold(rows, 10)})
	}
	return excerpts, rest
}

var (
	wordOrSign = regexp.MustCompile(`[\pL\pN_]+|\S`)
	wordOnly   = regexp.MustCompile(`[\pL\pN_]+`)
)

// shapes gives each line with its names and numbers made alike, as a copy may have renamed all.
func shapes(lines []line) (all []string) {
	for _, l := range lines {
		shape := wordOnly.ReplaceAllStringFunc(l.text, func(word string) string {
			if token.IsKeyword(word) {
				return word
			}
			return "x"
		})
		all = append(all, strings.Join(strings.Fields(shape), ""))
	}
	return all
}

// align puts lines of the same shape in one row. Between those, it pairs lines in their order.
func align(left, right []line) (rows [][]cell) {
	var i, j int
	pairUpTo := func(leftEnd, rightEnd int) {
		for ; i < leftEnd || j < rightEnd; i, j = min(i+1, leftEnd), min(j+1, rightEnd) {
			var a, b line
			if i < leftEnd {
				a = left[i]
			}
			if j < rightEnd {
				b = right[j]
			}
			rows = append(rows, compare(a, b))
		}
	}

	for _, d := range lcs.DiffLines(shapes(left), shapes(right)) {
		pairUpTo(d.Start, d.ReplStart)
		pairUpTo(d.End, d.ReplEnd)
	}
	pairUpTo(len(left), len(right))
	return rows
}

// compare marks the words of each line that the other lacks.
func compare(a, b line) []cell {
	inA, inB := map[int]bool{}, map[int]bool{}
	mark := func(l line, changed map[int]bool, from, to int) {
		for _, word := range wordOrSign.FindAllStringIndex(l.text, -1)[from:to] {
			for at := word[0]; at < word[1]; at++ {
				changed[at] = true
			}
		}
	}

	differences := lcs.DiffLines(wordOrSign.FindAllString(a.text, -1), wordOrSign.FindAllString(b.text, -1))
	for _, d := range differences {
		mark(a, inA, d.Start, d.End)
		mark(b, inB, d.ReplStart, d.ReplEnd)
	}
	differ := len(differences) > 0
	return []cell{{Number: a.number, Code: a.markUp(inA), Marked: differ}, {Number: b.number, Code: b.markUp(inB), Marked: differ}}
}
