package since

import (
	"cmp"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Follow gives entries that were made before the change the packages and symbols
// that their code has now.
func (c *Change) Follow(entries []baseline.Entry) []baseline.Entry {
	moves, taken := c.moves()
	dirs := c.movedDirs()
	entries = slices.Clone(entries)
	for i := range entries {
		e := &entries[i]
		mark, symbol := baseline.Unmark(e.Symbol)
		owner := baseline.Owner(symbol)
		if to, ok := moves[home{e.Dir, symbol}]; ok {
			e.Dir, e.Symbol = to.dir, mark+to.symbol
		} else if to, ok := moves[home{e.Dir, owner}]; ok && !taken[home{e.Dir, symbol}] {
			e.Dir, e.Symbol = to.dir, mark+to.symbol+symbol[len(owner):]
		} else {
			e.Dir = cmp.Or(dirs[e.Dir], e.Dir)
		}
	}
	return entries
}

// moves gives the new home of each symbol that has left its old one, and the homes
// that are still taken in the packages that something has left. One of several
// init functions or build-tag twins does not take the others' entries along.
func (c *Change) moves() (moves map[home]home, taken map[home]bool) {
	moves, taken = map[home]home{}, map[home]bool{}
	left := map[string]bool{}
	for _, d := range c.now {
		if o := c.origin[d]; o != nil && o.home != d.home {
			moves[o.home], left[o.dir] = d.home, true
		}
	}
	for _, f := range c.files() {
		if !left[f.Package.Dir] {
			continue
		}
		for _, d := range source.Declarations(f.Syntax()) {
			taken[home{f.Package.Dir, baseline.Symbol(d.Symbol)}] = true
		}
	}
	maps.DeleteFunc(moves, func(from, _ home) bool { return taken[from] })
	return moves, taken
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
	for _, f := range c.files() {
		delete(votes, f.Package.Dir)
	}
	dirs := map[string]string{}
	for dir, to := range votes {
		dirs[dir] = slices.MaxFunc(slices.Sorted(maps.Keys(to)), func(a, b string) int { return to[a] - to[b] })
	}
	return dirs
}

// Origins gives the directories, in the copy of the merge base, in which the code
// of some packages was.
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
	return slices.DeleteFunc(slices.Sorted(maps.Keys(origins)), func(dir string) bool { return !source.HasGoFiles(dir) })
}
