package driver

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// An input is the hash of some of what go list reads, and the latest time at
// which any of that changed.
type input struct {
	snapshot *source.Snapshot
	hash     cache.Hash
	newest   time.Time
}

// inputs hashes everything that can change and that go list read.
func (r *run) inputs(packages []*listed) *input {
	all := &input{snapshot: &r.project.Set.Snapshot}
	for _, path := range r.moduleFiles() {
		all.addFile(path, wholeFile)
	}

	var releases []string
	editable := map[string][]*listed{} // by directory, which a package shares with its tests
	for _, p := range packages {
		if r.version(p) != "" {
			releases = append(releases, cmp.Or(p.Module, &module{Dir: r.env["GOROOT"]}).Dir)
		} else {
			editable[p.Dir] = append(editable[p.Dir], p)
		}
	}
	for _, dir := range distinct(releases) {
		all.addExistence(dir)
	}

	own := map[string]*source.Package{}
	for _, pkg := range r.project.Packages() {
		own[pkg.Dir] = pkg
	}
	for _, in := range parallel.Map(slices.Sorted(maps.Keys(editable)), func(dir string) *input {
		in := &input{snapshot: all.snapshot}
		in.addPackage(editable[dir], own[dir])
		return in
	}) {
		all.hash.Key(in.hash.Sum())
		all.saw(in.newest)
	}
	return all
}

// moduleFiles gives the files that choose versions. A replacement's go.mod takes
// part even if none of its packages is imported.
func (r *run) moduleFiles() []string {
	paths := []string{r.project.Work, r.project.Work + ".sum", filepath.Join(r.project.Dir, "vendor", "modules.txt")}
	replacements := slices.Clone(r.project.Replacements)
	for _, m := range r.project.Modules {
		paths = append(paths, filepath.Join(m.Dir, "go.mod"), filepath.Join(m.Dir, "go.sum"))
		replacements = append(replacements, m.Replacements()...)
	}
	for _, dir := range replacements {
		paths = append(paths, filepath.Join(dir, "go.mod"))
	}
	return paths
}

// addPackage adds the directory of a package and its test variants. Own is nil
// for a dependency.
func (in *input) addPackage(variants []*listed, own *source.Package) {
	dir := variants[0].Dir
	in.sawPath(dir)
	entries, _ := in.snapshot.ReadDir(dir) // a directory that is gone hashes as empty
	for _, e := range entries {
		switch path := filepath.Join(dir, e.Name); {
		case own != nil && own.File(path) != nil:
			in.hash.Strings(path).Bytes(ownHeader(own.File(path)))
			in.sawPath(path)
		case filepath.Ext(path) == ".go":
			in.addFile(path, foreignHeader)
		case source.IsOtherSource(path):
			in.addFile(path, wholeFile)
		}
	}
	if m := variants[0].Module; m != nil && own == nil {
		in.addWayDown(m.Dir, dir)
	}

	var patterns []string
	for _, p := range variants {
		patterns = slices.Concat(patterns, p.EmbedPatterns, p.TestEmbedPatterns, p.XTestEmbedPatterns)
	}
	for _, pattern := range distinct(patterns) {
		in.addEmbedded(dir, strings.TrimPrefix(pattern, "all:"))
	}
}

// addEmbedded adds the name and the kind of all that a //go:embed pattern matches.
// The go command refuses a link, an odd name, an empty directory and another module.
func (in *input) addEmbedded(dir, pattern string) {
	// A change to what matches shows in the time of the directory that it is in.
	for above := path.Dir(pattern); above != path.Dir(above); above = path.Dir(above) {
		for _, match := range glob(dir, above) {
			in.sawPath(match)
		}
	}

	for _, match := range glob(dir, pattern) {
		in.addWayDown(dir, filepath.Dir(match))
		err := filepath.WalkDir(match, func(path string, e fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			in.hash.Strings(path, e.Type().String())
			if e.IsDir() {
				in.sawPath(path)
			}
			return nil
		})
		in.hash.Strings(fmt.Sprint(err))
	}
}

// glob gives the paths that a slash-separated pattern matches below dir.
func glob(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // go list has accepted the pattern
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	return matches
}

// addWayDown adds what can take dir away from top: a go.mod, or a link, between the two.
func (in *input) addWayDown(top, dir string) {
	for ; dir != top && source.Within(top, dir); dir = filepath.Dir(dir) {
		target, _ := os.Readlink(dir)
		in.hash.Strings(target)
		in.addExistence(filepath.Join(dir, "go.mod"))
		in.sawPath(dir)
	}
}

func (in *input) addExistence(path string) {
	_, err := os.Stat(path)
	in.hash.Strings(fmt.Sprint(err))
}

func (in *input) addFile(path string, relevant func([]byte) []byte) {
	content, err := in.snapshot.ReadUnkept(path)
	in.hash.Strings(path, fmt.Sprint(err)).Bytes(relevant(content.Text))
	in.sawPath(path)
}

func (in *input) sawPath(path string) {
	if info, err := os.Stat(path); err == nil {
		in.saw(info.ModTime())
	}
}

func (in *input) saw(t time.Time) {
	if t.After(in.newest) {
		in.newest = t
	}
}

func wholeFile(text []byte) []byte { return text }

// header gives the part of a Go file that go list depends on: all up to the end
// of the imports. A file that may embed others counts whole.
func header(text []byte, syntax *ast.File) []byte {
	end := syntax.Name.End()
	for _, decl := range syntax.Decls {
		if group, ok := decl.(*ast.GenDecl); !ok || group.Tok != token.IMPORT {
			break
		}
		end = decl.End()
	}

	if slices.Contains(ImportsOf([]*ast.File{syntax}), "embed") {
		return text
	}
	return text[:end-syntax.FileStart]
}

func foreignHeader(text []byte) []byte {
	syntax, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return text
	}
	return header(text, syntax)
}

// ownHeader adds the signatures of a file's tests, which go list checks.
func ownHeader(f *source.File) []byte {
	if f.Err() != nil {
		return append([]byte(f.Err().Error()), f.Text()...)
	}

	text, syntax := f.Text(), f.Syntax()
	parts := [][]byte{header(text, syntax)}
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && f.Test && isTestName(fn.Name.Name) {
			parts = append(parts, text[fn.Pos()-syntax.FileStart:fn.Type.End()-syntax.FileStart])
		}
	}
	return bytes.Join(parts, nil)
}

func isTestName(name string) bool {
	return strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "Benchmark") || strings.HasPrefix(name, "Fuzz")
}
