package source

import (
	"errors"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// A File is a Go file of the snapshot. It is read and parsed once, on first use, and is
// safe for concurrent use. Its syntax is shared and must not be changed.
type File struct {
	Package *Package
	Path    string
	Test    bool

	once sync.Once
	*parsedText
	constraint constraint.Expr
	generated  bool

	derived sync.Map // see Memo
}

// Parse reads the files on all cores, ahead of their use.
func Parse(files []*File) {
	parallel.Each(files, func(f *File) { f.parsed() })
}

// Text gives the file's bytes.
func (f *File) Text() []byte { return f.parsed().text }

// Syntax gives the file's syntax with comments, and is never nil. After a
// syntax error, or code that nests too deep, it has only the declarations before
// that, so each is an *ast.FuncDecl or an *ast.GenDecl.
func (f *File) Syntax() *ast.File { return f.parsed().syntax }

// Err gives the first reason why the file could not be read or parsed.
func (f *File) Err() error { return f.parsed().err }

// Generated reports whether the file says that a program wrote it.
func (f *File) Generated() bool { return f.parsed().generated }

// Name gives the file's name without its directory.
func (f *File) Name() string { return filepath.Base(f.Path) }

// Rel gives the file's path as the config's globs see it.
func (f *File) Rel() string { return Rel(f.Package.Module.Base, f.Path) }

// Fset gives the file set that positions in the syntax belong to.
func (f *File) Fset() *token.FileSet { return f.Package.Module.Project.Set.Fset }

// At gives the place of a position in the file.
func (f *File) At(pos token.Pos) finding.Place {
	place := finding.At(f.Fset(), pos)
	if place.Line == 1 && bom.Has(f.text) { // editors give the mark no column
		place.Column = max(place.Column-len(bom.Mark), 1)
	}
	return place
}

// Span gives the place of a node in the file, with its last line.
func (f *File) Span(n ast.Node) finding.Place {
	place := f.At(n.Pos())
	place.EndLine = f.At(n.End()).Line
	return place
}

// Pos turns a line and column of the file into a position in its syntax.
func (f *File) Pos(line, column int) token.Pos {
	tf := f.Fset().File(f.Syntax().FileStart)
	start := tf.LineStart(min(max(line, 1), tf.LineCount()))
	return min(start+token.Pos(max(column, 1)-1), f.Syntax().FileEnd)
}

func (f *File) parsed() *File {
	f.once.Do(func() {
		f.load()
		f.generated = ast.IsGenerated(f.syntax)
		f.constraint = constraintOf(f.Name(), f.syntax)
	})
	return f
}

const parseMode = parser.ParseComments | parser.SkipObjectResolution

// load gives the file its text and its syntax, which are empty if it cannot be read.
func (f *File) load() {
	set := f.Package.Module.Project.Set
	content, err := set.Snapshot.Read(f.Path)
	if f.parsedText = set.memory.recall(f.Path, content.Hash); f.parsedText != nil {
		return
	}

	f.parsedText = &parsedText{hash: content.Hash, text: content.Text, err: err}
	if err == nil {
		f.err = f.parse()
	} else {
		f.syntax, _ = parser.ParseFile(f.Fset(), f.Path, "", parseMode) // which lacks a package clause
	}
	set.memory.keep(f.Path, f.parsedText)
}

func (f *File) parse() (err error) {
	f.syntax, err = parser.ParseFile(f.Fset(), f.Path, f.text, parseMode)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		err = f.cutAt(slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset }))
	}
	// What is left after a syntax error comes before it.
	if err := f.cutTooDeep(); err != nil {
		return err
	}
	return err
}

// cutAt drops the syntax that the parser only guessed at, which would draw
// false findings, and places the error.
func (f *File) cutAt(first *scanner.Error) error {
	pos := f.syntax.FileStart + token.Pos(first.Pos.Offset)
	if i := slices.IndexFunc(f.syntax.Decls, func(d ast.Decl) bool { return d.End() >= pos }); i >= 0 {
		f.syntax.Decls = f.syntax.Decls[:i]
	}
	if groups := f.syntax.Comments; len(groups) > 0 {
		list := groups[len(groups)-1].List
		// go/ast takes every comment to be closed, and panics on a bare "/*".
		if last := list[len(list)-1]; last.Text[1] == '*' && !strings.HasSuffix(last.Text[2:], "*/") {
			last.Text = "//"
		}
	}
	return finding.Problem{Place: f.At(pos), Message: "syntax error: " + first.Msg}
}
