package since

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/baseline"
	"github.com/qualitygate/qualitygate/internal/parallel"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A home is a symbol in a package, whose directory is that of the work tree.
type home struct{ dir, symbol string }

// A declaration is one in a file that differs between the trees.
type declaration struct {
	home
	file string
	// line is the first of lines, each of which has its tokens and nothing else.
	line  int
	lines []string
	// grams are the sorted hashes of each three tokens in a row, with the
	// declaration's own name left out.
	grams []uint64
}

// differing gives the declarations of the files that were changed, added or removed.
func (c *Change) differing() (old, now []*declaration) {
	var paths []string
	for _, project := range c.set.Projects {
		for _, f := range source.Files(project.Packages()) {
			paths = append(paths, f.Path)
		}
	}
	paths = append(paths, c.removed()...)
	for _, versions := range parallel.Map(paths, func(path string) (versions [2][]*declaration) {
		before, _ := os.ReadFile(c.Before(path)) // missing for a new file
		after, _ := os.ReadFile(path)
		if !bytes.Equal(before, after) {
			versions = [2][]*declaration{declarations(path, before), declarations(path, after)}
		}
		return versions
	}) {
		old, now = append(old, versions[0]...), append(now, versions[1]...)
	}
	return old, now
}

// removed gives the Go files of the merge base that the work tree lacks.
func (c *Change) removed() []string {
	var paths []string
	_ = filepath.WalkDir(c.tree, func(path string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() && source.Within(c.root, path) && path != c.root && (source.PassedOver(d.Name()) || d.Name() == "vendor") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") {
			return nil
		}
		if _, err := os.Lstat(c.After(path)); err != nil {
			paths = append(paths, c.After(path))
		}
		return nil
	})
	return paths
}

func declarations(path string, text []byte) []*declaration {
	if len(text) == 0 {
		return nil
	}
	fset := token.NewFileSet()
	// What does not parse has no partner, and so counts as new.
	syntax, _ := parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
	file := fset.File(syntax.FileStart)
	var all []*declaration
	var last ast.Node
	for _, d := range source.Declarations(syntax) {
		decl := &declaration{home: home{filepath.Dir(path), baseline.Symbol(d.Symbol)}, file: path, line: file.PositionFor(d.Node.Pos(), false).Line}
		if start, end := file.Offset(d.Node.Pos()), file.Offset(d.Node.End()); d.Node != last && start < end {
			decl.scan(text[start:end], strings.Split(decl.symbol, "."))
		}
		all, last = append(all, decl), d.Node
	}
	return all
}

// scan fills in the lines and the grams.
func (d *declaration) scan(text []byte, ownNames []string) {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, 0)
	lines := make([][]string, bytes.Count(text, []byte("\n"))+1)
	var window [3]string
	for pos, tok, word := s.Scan(); tok != token.EOF; pos, tok, word = s.Scan() {
		if tok == token.SEMICOLON || tok == token.COMMA {
			continue
		}
		if word == "" || slices.Contains(ownNames, word) {
			word = tok.String()
		}
		line := file.PositionFor(pos, false).Line - 1
		lines[line] = append(lines[line], strings.ReplaceAll(word, "\n", " "))
		window = [3]string{window[1], window[2], word}
		d.grams = append(d.grams, xxh3.HashString(strings.Join(window[:], " ")))
	}
	slices.Sort(d.grams)
	for _, words := range lines {
		d.lines = append(d.lines, strings.Join(words, " "))
	}
}

// likeness is the share of their grams that two declarations have in common, from 0 to 1.
func likeness(a, b *declaration) float64 {
	common := 0
	for i, j := 0, 0; i < len(a.grams) && j < len(b.grams); {
		x, y := a.grams[i], b.grams[j]
		if x == y {
			common++
		}
		if x <= y {
			i++
		}
		if x >= y {
			j++
		}
	}
	return float64(2*common) / float64(max(len(a.grams)+len(b.grams), 1))
}
