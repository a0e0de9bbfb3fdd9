package initconfig

import (
	"path"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// A regular expression has no glob in general. So globs are guessed from the
// files that it matches, and each is tried: it must match no other file of the
// project, and the expression must also match names that are made up to fit it.

// A tree is the paths of a project's Go files, from its root.
type tree []string

func newTree(set *source.Set) tree {
	var t tree
	for _, f := range source.Files(set.Selected) {
		t = append(t, source.Rel(set.Root, f.Path))
	}
	return t
}

// spared gives the files that are not excluded.
func (t tree) spared(excluded func(string) bool) tree {
	return slices.DeleteFunc(slices.Clone(t), excluded)
}

func (t tree) all(excluded func(string) bool) bool { return len(t.spared(excluded)) == 0 }

// globs gives few globs that match the excluded files, and no other.
func (t tree) globs(excluded func(string) bool) []string {
	spared := t.spared(excluded)
	fits := func(s shape) bool {
		return s.examples().all(excluded) && len(glob.Unmatched([]string{s.glob()}, spared)) > 0
	}

	var wide, single []string
	for _, file := range t {
		if !excluded(file) || glob.Any(wide, file) {
			continue
		}
		shapes := shapesOf(file)
		if i := slices.IndexFunc(shapes, fits); i >= 0 {
			wide = append(wide, shapes[i].glob())
		} else {
			single = append(single, shape(file).glob())
		}
	}
	return slices.Sorted(slices.Values(append(wide, single...)))
}

// A shape is a path with holes, for which it has characters that no path does.
type shape string

const (
	anyDirs = "\x00"
	anyText = "\x01"
)

// shapesOf gives the shapes that a file shares with others, the widest first.
func shapesOf(file string) []shape {
	dir, name := path.Split(file)
	dirs, above := []string{anyDirs}, ""
	for elem := range strings.SplitAfterSeq(dir, "/") {
		above += elem
		dirs = append(dirs, anyDirs+elem+anyDirs, above+anyDirs)
	}
	var suffixes, prefixes []string
	for i, r := range name {
		if strings.ContainsRune("._-", r) {
			suffixes, prefixes = append(suffixes, anyText+name[i:]), append(prefixes, name[:i+1]+anyText+".go")
		}
	}
	slices.Reverse(suffixes)
	var shapes []shape
	for _, n := range slices.Concat(suffixes, prefixes[:len(prefixes)-1], []string{name}) {
		for _, d := range append(dirs, dir) {
			shapes = append(shapes, shape(d+n))
		}
	}
	return shapes[:len(shapes)-1] // the last is its own path
}

func (s shape) examples() tree {
	return tree{
		strings.NewReplacer(anyDirs, "", anyText, "q").Replace(string(s)),
		strings.NewReplacer(anyDirs, "some/", anyText, "other").Replace(string(s)),
	}
}

var globSyntax = strings.NewReplacer(anyDirs, "**/", anyText, "*",
	`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "!", `\!`)

// glob names a directory for all that is in it.
func (s shape) glob() string {
	return globSyntax.Replace(strings.TrimSuffix(string(s), "/"+anyDirs+anyText+".go"))
}
