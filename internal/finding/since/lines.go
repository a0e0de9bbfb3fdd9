package since

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Lines gives the new and changed lines of each file. Code that only moved, and
// edits to comments or spacing, change no line. Code that has left a test is new.
func (c *Change) Lines() map[string]map[int]bool {
	changed := map[string]map[int]bool{}
	for _, d := range c.now {
		var before []string
		if old := c.origin[d]; old != nil && old.inTest() == d.inTest() {
			before = old.text()
		}
		if changed[d.file] == nil {
			changed[d.file] = map[int]bool{}
		}
		for _, diff := range lcs.DiffLines(before, d.text()) {
			for _, l := range d.lines[diff.ReplStart:diff.ReplEnd] {
				changed[d.file][l.number] = true
			}
		}
	}
	return changed
}

func (d *declaration) inTest() bool { return strings.HasSuffix(d.file, "_test.go") }

func (d *declaration) text() []string {
	var text []string
	for _, l := range d.lines {
		text = append(text, fmt.Sprint(l.depth, l.words))
	}
	return text
}
