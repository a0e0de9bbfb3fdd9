package since

import (
	"cmp"
	"go/token"
	"maps"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Follow gives entries that were made before the change the keys that their code
// has now.
func (c *Change) Follow(entries []baseline.Entry) []baseline.Entry {
	f := c.newFollower()
	var followed []baseline.Entry
	for _, e := range entries {
		old := f.declarationOf(e)
		switch {
		case old == nil:
			e.Key = f.byName(e.Key)
		case f.successors[old] != nil:
			e.Key = f.byDeclaration(e.Key, old)
		case !e.Stored():
			continue // its code is gone, and a namesake may have taken its place
		}
		followed = append(followed, e)
	}
	return followed
}

// A Baseline is a baseline file on both sides of a change, with today's keys.
type Baseline struct {
	// Now has the entries of the work tree's file, and Base those of the merge base's.
	Now, Base []baseline.Entry
	// Existed reports whether the merge base had the file, and it could be read.
	Existed bool
}

// FollowBaseline follows the entries of a baseline file, unless they were
// recorded anew after the code moved.
func (c *Change) FollowBaseline(f *baseline.File) Baseline {
	b := Baseline{Now: f.Entries}
	if old, err := c.readBaseline(f.Path); err == nil {
		b.Base, b.Existed = c.Follow(old), true
	}
	if baseline.NewOrWorse(b.Now, b.Base) != nil {
		b.Now = c.Follow(b.Now)
	}
	return b
}

func (c *Change) readBaseline(path string) ([]baseline.Entry, error) {
	data, err := source.Read(c.BasePath(path))
	if err != nil {
		return nil, err
	}
	return baseline.Parse(path, data)
}

// A follower looks up where declarations went.
type follower struct {
	files map[string]*source.File
	// old has the merge base's declarations in the files that differ.
	old        map[home][]*declaration
	successors map[*declaration]*declaration
	// moves has the new home of each symbol that has left its old one, and taken the
	// homes that are still in use in the packages that something has left.
	moves map[home]home
	taken map[home]bool
	// dirs has, for each package that is gone, the one that got most of its code.
	dirs map[string]string
}

func (c *Change) newFollower() *follower {
	f := &follower{files: map[string]*source.File{}, old: map[home][]*declaration{}, successors: map[*declaration]*declaration{}, dirs: c.movedDirs()}
	f.moves, f.taken = c.moves()
	for _, file := range c.files() {
		f.files[file.Path] = file
	}
	for _, d := range c.old {
		f.old[d.home] = append(f.old[d.home], d)
	}
	for d, old := range c.origin {
		f.successors[old] = d
	}
	return f
}

// declarationOf gives the one declaration that an entry is about, if the entry
// says which and its file differs.
func (f *follower) declarationOf(e baseline.Entry) *declaration {
	_, symbol := baseline.CutTestPrefix(e.Symbol)
	namesakes := f.old[home{e.Dir, symbol}]
	if e.Decl == (baseline.Decl{}) {
		// A run leaves out the file only for a unique name. A stored entry may be for several.
		if e.Stored() || len(namesakes) != 1 {
			return nil
		}
		return namesakes[0]
	}

	if namesakes == nil {
		namesakes = f.old[home{e.Dir, baseline.Owner(symbol)}]
	}
	inFile := slices.DeleteFunc(slices.Clone(namesakes), func(d *declaration) bool { return filepath.Base(d.file) != e.Decl.File })
	if nth := max(e.Decl.Nth, 1); nth <= len(inFile) {
		return inFile[nth-1]
	}
	return nil
}

// byDeclaration moves a key from an old declaration to what that has become.
func (f *follower) byDeclaration(k baseline.Key, old *declaration) baseline.Key {
	now := f.successors[old]
	prefix, symbol := baseline.CutTestPrefix(k.Symbol)
	k.Dir, k.Symbol = now.dir, prefix+now.symbol+symbol[len(old.symbol):]

	file := f.files[now.file]
	decl := baseline.DeclAt(file, file.Syntax().FileStart+token.Pos(now.offset), now.symbol)
	if !decl.Continues(k.Decl) {
		k.Decl = decl
	}
	return k
}

// byName moves a key with its symbol, with the symbol's owner, or with its package.
func (f *follower) byName(k baseline.Key) baseline.Key {
	prefix, symbol := baseline.CutTestPrefix(k.Symbol)
	if to, ok := f.moves[home{k.Dir, symbol}]; ok {
		k.Dir, k.Symbol = to.dir, prefix+to.symbol
		return k
	}

	owner := baseline.Owner(symbol)
	if to, ok := f.moves[home{k.Dir, owner}]; ok && !f.taken[home{k.Dir, symbol}] {
		k.Dir, k.Symbol = to.dir, prefix+to.symbol+symbol[len(owner):]
		return k
	}

	k.Dir = cmp.Or(f.dirs[k.Dir], k.Dir)
	return k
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
		origins[c.BasePath(dir)] = true
	}
	for d, o := range c.origin {
		if dirs[d.dir] {
			origins[c.BasePath(o.dir)] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(origins)), func(dir string) bool { return !source.HasGoFiles(dir) })
}
