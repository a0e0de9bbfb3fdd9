package boundary

import (
	"path"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// standardRoots are the first elements of the standard library's import paths.
var standardRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug
	embed encoding errors expvar flag fmt go hash html image index io iter log maps math mime net os path
	plugin reflect regexp runtime slices sort strconv strings structs sync syscall testing text time
	unicode unique unsafe weak`)

// covers is glob.Match, except that "." is the root package alone.
func covers(pattern, dir string) bool {
	if path.Clean(pattern) == "." {
		return dir == "."
	}
	return glob.Match(pattern, dir)
}

func coversAny(patterns Globs, dir string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return covers(pattern, dir) })
}

// partOf gives the part whose glob names the nearest directory at or above dir.
func partOf(layers []Globs, dir string) (best part, found bool) {
	deepest := -1
	for i, layer := range layers {
		for _, pattern := range layer {
			if depth := matchDepth(pattern, dir); depth > deepest {
				best, deepest = part{pattern, i}, depth
			}
		}
	}
	return best, deepest >= 0
}

// matchDepth counts the elements of the highest directory that the pattern covers on
// the way to dir. It gives -1 if there is none.
func matchDepth(pattern, dir string) int {
	elems := strings.Split(dir, "/")
	for i := range elems {
		if covers(pattern, strings.Join(elems[:i+1], "/")) {
			return i + 1
		}
	}
	return -1
}

// target gives the glob of To that an import matches.
func (d Denial) target(e edge) (string, bool) {
	for _, pattern := range d.To {
		root, _, _ := strings.Cut(pattern, "/")
		byPath := root != "." && glob.Match(pattern, e.path)
		byDir := e.to != nil && !slices.Contains(standardRoots, root) && covers(pattern, e.to.Rel())
		if byPath || byDir {
			return pattern, true
		}
	}
	return "", false
}
