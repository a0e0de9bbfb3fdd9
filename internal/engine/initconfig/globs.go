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

// A tree is the Go files of a project.
type tree struct {
	// files are relative to the root, and prefix leads there from golangci-lint's config.
	files  []string
	prefix string
}

func newTree(set *source.Set, configDir string) tree {
	t := tree{prefix: source.Rel(configDir, set.Root)}
	for _, f := range source.Files(set.Selected) {
		t.files = append(t.files, source.Rel(set.Root, f.Path))
	}
	return t
}

// spared gives the files that are not excluded.
func (t tree) spared(files []string, excluded func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return excluded(path.Join(t.prefix, file)) })
}

func (t tree) all(excluded func(string) bool) bool { return len(t.spared(t.files, excluded)) == 0 }

// globs gives few globs that match the excluded files, and no other.
func (t tree) globs(excluded func(string) bool) []string {
	spared := t.spared(t.files, excluded)
	fits := func(s shape) bool {
		return len(t.spared(s.examples(), excluded)) == 0 && len(glob.Unmatched([]string{s.glob()}, spared)) > 0
	}
	var wide, single []string
	for _, file := range t.files {
		if !excluded(path.Join(t.prefix, file)) || glob.Any(wide, file) {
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

func (s shape) examples() []string {
	return []string{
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
