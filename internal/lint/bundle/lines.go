package bundle

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/diff"
)

// lineEdits gives the edits that turn one Go file into another. A moved line can be
// told in two ways, so it takes the diff of gofmt -d, by which golangci-lint also
// places its findings.
func lineEdits(before, after string) []udiff.Edit {
	oldAt, newAt := lineOffsets(before), lineOffsets(after)

	var edits []udiff.Edit
	var oldLine, newLine int // the next lines, from 1
	var oldFrom, newFrom int // the first lines of the change so far
	endChange := func() {
		if oldFrom < oldLine || newFrom < newLine {
			edits = append(edits, udiff.Edit{Start: oldAt[oldFrom], End: oldAt[oldLine], New: after[newAt[newFrom]:newAt[newLine]]})
		}
	}

	_, hunks, _ := strings.Cut(string(diff.Diff("a", []byte(before), "b", []byte(after))), "+++ b\n")
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d", &oldLine, new(int), &newLine) // the library has just written it
			oldFrom, newFrom = oldLine, newLine
		case ' ':
			endChange()
			oldLine, newLine = oldLine+1, newLine+1
			oldFrom, newFrom = oldLine, newLine
		case '-':
			oldLine++
		case '+':
			newLine++
		}
	}
	endChange()
	return edits
}

// lineOffsets gives the start of each line, from 1, and then the end of the text.
func lineOffsets(text string) []int {
	offsets := []int{0, 0}
	for line := range strings.Lines(text) {
		offsets = append(offsets, offsets[len(offsets)-1]+len(line))
	}
	return offsets
}
