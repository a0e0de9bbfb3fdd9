package since

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/qualitygate/qualitygate/internal/baseline"
)

// Follow gives entries that were made before the change the packages and symbols
// that their code has now.
func (c *Change) Follow(entries []baseline.Entry) []baseline.Entry {
	moves, dirs := c.moves(), c.movedDirs()
	entries = slices.Clone(entries)
	for i := range entries {
		e := &entries[i]
		mark, symbol := baseline.Unmark(e.Symbol)
		owner := baseline.Owner(symbol)
		if to, ok := moves[home{e.Dir, symbol}]; ok {
			e.Dir, e.Symbol = to.dir, mark+to.symbol
		} else if to, ok := moves[home{e.Dir, owner}]; ok && !c.declares(home{e.Dir, symbol}) {
			e.Dir, e.Symbol = to.dir, mark+to.symbol+symbol[len(owner):]
		} else {
			e.Dir = cmp.Or(dirs[e.Dir], e.Dir)
		}
	}
	return entries
}

func (c *Change) declares(h home) bool {
	return slices.ContainsFunc(c.now, func(d *declaration) bool { return d.home == h })
}

// moves gives the new home of each symbol that has left its old one.
func (c *Change) moves() map[home]home {
	moves := map[home]home{}
	for _, d := range c.now {
		if o := c.origin[d]; o != nil {
			moves[o.home] = d.home
		}
	}
	for _, d := range c.now {
		delete(moves, d.home)
	}
	return moves
}

// movedDirs gives, for each package that is gone, the one that got most of its code.
func (c *Change) movedDirs() map[string]string {
	votes := map[string]map[string]int{}
	for d, o := range c.origin {
		if votes[o.dir] == nil {
			votes[o.dir] = map[string]int{}
		}
		votes[o.dir][d.dir]++
	}
	for _, project := range c.set.Projects {
		for _, pkg := range project.Packages() {
			delete(votes, pkg.Dir)
		}
	}
	dirs := map[string]string{}
	for dir, to := range votes {
		dirs[dir] = slices.MaxFunc(slices.Sorted(maps.Keys(to)), func(a, b string) int { return to[a] - to[b] })
	}
	return dirs
}

// Origins gives the directories, in the copy of the merge base, in which the code
// of some packages was. Not all of them need exist.
func (c *Change) Origins(dirs map[string]bool) []string {
	origins := map[string]bool{}
	for dir := range dirs {
		origins[c.Before(dir)] = true
	}
	for d, o := range c.origin {
		if dirs[d.dir] {
			origins[c.Before(o.dir)] = true
		}
	}
	return slices.Sorted(maps.Keys(origins))
}

// Lines gives the new and changed lines of each file. Code that only moved, and
// edits to comments or spacing, change no line.
func (c *Change) Lines() map[string]map[int]bool {
	changed := map[string]map[int]bool{}
	for _, d := range c.now {
		if changed[d.file] == nil {
			changed[d.file] = map[int]bool{}
		}
		for _, i := range differences(c.origin[d], d) {
			changed[d.file][d.line+i] = true
		}
	}
	return changed
}

// differences gives the indexes of the lines of d that old, which may be nil, lacks.
func differences(old, d *declaration) []int {
	before, after := "", strings.Join(d.lines, "\n")+"\n"
	if old != nil {
		before = strings.Join(old.lines, "\n") + "\n"
	}
	var changed []int
	// The edits lead back to the old text, so their ranges are in the new.
	line, offset := 0, 0
	for _, e := range udiff.Lines(after, before) {
		line += strings.Count(after[offset:e.Start], "\n")
		for range strings.Count(after[e.Start:e.End], "\n") {
			if line < len(d.lines) && d.lines[line] != "" {
				changed = append(changed, line)
			}
			line++
		}
		offset = e.End
	}
	return changed
}
