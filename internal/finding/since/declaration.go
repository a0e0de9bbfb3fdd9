package since

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// A home is a symbol in a package, whose directory is that of the work tree.
type home struct{ dir, symbol string }

// A declaration is one in a file that differs between the trees.
type declaration struct {
	home
	file string
	// offset is that of its first byte in the file.
	offset int
	// lines are those that have more than comments and closing brackets.
	lines []line
	// grams are the sorted hashes of each three tokens in a row, with the
	// declaration's own name left out. content is the hash of them all.
	grams   []uint64
	content string
}

// A line is its tokens, and the depth of the block that they are in.
type line struct {
	number, depth int
	words         []string
}

// differing gives the declarations of the files that were changed, added or
// removed. names are the paths of the merge base.
func (c *Change) differing(names []string) (old, now []*declaration) {
	paths := c.removed(names)
	for _, f := range c.files() {
		paths = append(paths, f.Path)
	}

	for _, versions := range parallel.Map(paths, func(path string) (versions [2][]*declaration) {
		before, _ := source.Read(c.BasePath(path)) // missing for a new file
		after, _ := source.Read(path)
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
func (c *Change) removed(names []string) []string {
	var paths []string
	root := c.name(c.set.Root) + "/"
	for _, name := range names {
		rel := strings.TrimPrefix(name, root)
		if !strings.HasSuffix(rel, ".go") || source.PassedOver(rel) || strings.Contains("/"+rel, "/vendor/") {
			continue
		}
		if path := c.WorkPath(filepath.Join(c.tree.Name(), name)); !source.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// declarations gives none for a generated file, which no gate checks.
func declarations(path string, text []byte) []*declaration {
	fset := token.NewFileSet()
	// What does not parse has no partner, and so counts as new.
	syntax, _ := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	if ast.IsGenerated(syntax) {
		return nil
	}

	file := fset.File(syntax.FileStart)
	var all []*declaration
	var last ast.Node
	for _, d := range source.Declarations(syntax) {
		decl := &declaration{home: home{filepath.Dir(path), baseline.Symbol(d.Symbol)}, file: path, offset: file.Offset(d.Node.Pos())}
		if d.Node == last { // a further name of one spec
			decl.grams, decl.content = all[len(all)-1].grams, all[len(all)-1].content
		} else {
			start := file.PositionFor(d.Node.Pos(), false)
			decl.scan(text[start.Offset:max(start.Offset, file.Offset(d.Node.End()))], start.Line, namesOf(decl.symbol, d.Node))
		}
		all, last = append(all, decl), d.Node
	}
	return all
}

// namesOf gives the names that can change while a declaration stays what it is.
func namesOf(symbol string, node ast.Node) map[string]bool {
	names := map[string]bool{}
	for name := range strings.SplitSeq(symbol, ".") {
		names[name] = true
	}
	if spec, ok := node.(*ast.ValueSpec); ok {
		for _, name := range spec.Names {
			names[name.Name] = true
		}
	}
	return names
}

// scan reads the declaration's text, which begins on the line first.
func (d *declaration) scan(text []byte, first int, ownNames map[string]bool) {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, 0)

	depth := 0
	var window [3]string
	for pos, tok, word := s.Scan(); tok != token.EOF; pos, tok, word = s.Scan() {
		if ownNames[word] {
			word = ""
		}
		word = cmp.Or(word, tok.String())
		switch tok {
		case token.SEMICOLON, token.COMMA:
			continue
		case token.LBRACE:
			depth++
		case token.RBRACE:
			depth--
		}
		d.addWord(first+file.PositionFor(pos, false).Line-1, depth, word)
		window = [3]string{window[1], window[2], word}
		d.grams = append(d.grams, xxh3.HashString(strings.Join(window[:], " ")))
	}

	slices.Sort(d.grams)
	d.content = fmt.Sprint(xxh3.Hash128(fmt.Append(nil, d.grams)))
}

// addWord starts no line with a closing bracket. Such lines are all alike, so a
// diff could not tell which of them is new.
func (d *declaration) addWord(number, depth int, word string) {
	switch last := len(d.lines) - 1; {
	case last >= 0 && d.lines[last].number == number:
		d.lines[last].words = append(d.lines[last].words, word)
	case !slices.Contains([]string{")", "]", "}"}, word):
		d.lines = append(d.lines, line{number, depth, []string{word}})
	}
}
