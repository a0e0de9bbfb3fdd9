package source

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/parallel"
)

// MaxFileSize is the size in bytes above which a Go file is refused.
const MaxFileSize = 32 << 20

// A File is a Go file on disk. It is read and parsed once, on first use, and is
// safe for concurrent use. Its syntax is shared and must not be changed.
type File struct {
	Package *Package
	Path    string
	Test    bool

	once       sync.Once
	text       []byte
	syntax     *ast.File
	constraint constraint.Expr
	generated  bool
	err        error
}

// Parse reads the files on all cores, ahead of their use.
func Parse(files []*File) {
	parallel.Each(files, func(f *File) { f.parsed() })
}

// Text gives the file's bytes.
func (f *File) Text() []byte { return f.parsed().text }

// Syntax gives the file's syntax with comments, and is never nil. After a
// syntax error it has only the declarations that end before the error.
func (f *File) Syntax() *ast.File { return f.parsed().syntax }

// Err gives the first reason why the file could not be read or parsed.
func (f *File) Err() error { return f.parsed().err }

// Generated reports whether the file says that a program wrote it.
func (f *File) Generated() bool { return f.parsed().generated }

// Rel gives the file's path as the config's globs see it.
func (f *File) Rel() string { return Rel(f.Package.Module.Base, f.Path) }

// Fset gives the file set that positions in the syntax belong to.
func (f *File) Fset() *token.FileSet { return f.Package.Module.Project.Set.Fset }

// At gives the place of a position in the file.
func (f *File) At(pos token.Pos) finding.Place {
	const bom = "\uFEFF" // editors give it no column
	place := finding.At(f.Fset(), pos)
	if place.Line == 1 && bytes.HasPrefix(f.text, []byte(bom)) {
		place.Column = max(place.Column-len(bom), 1)
	}
	return place
}

// Span gives the place of a node in the file, with its last line.
func (f *File) Span(n ast.Node) finding.Place {
	place := f.At(n.Pos())
	place.EndLine = f.At(n.End()).Line
	return place
}

func (f *File) parsed() *File {
	f.once.Do(func() {
		text, unread := read(f.Path)
		f.text = text
		f.syntax, f.err = parser.ParseFile(f.Fset(), f.Path, text, parser.ParseComments|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](f.err); ok {
			f.err = f.cutAt(slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset }))
		}
		if unread != nil {
			f.err = finding.Problemf(f.Path, 0, "%v", unread)
		}
		f.generated = ast.IsGenerated(f.syntax)
		f.constraint = constraintOf(f.Name(), f.syntax)
	})
	return f
}

// cutAt drops the syntax that the parser only guessed at, which would draw
// false findings, and places the error.
func (f *File) cutAt(first *scanner.Error) error {
	pos := f.syntax.FileStart + token.Pos(first.Pos.Offset)
	if i := slices.IndexFunc(f.syntax.Decls, func(d ast.Decl) bool { return d.End() >= pos || d.End() <= d.Pos() }); i >= 0 {
		f.syntax.Decls = f.syntax.Decls[:i]
	}
	return finding.Problem{Place: f.At(pos), Message: "syntax error: " + first.Msg}
}

// read never returns nil bytes, which would make the parser read the file itself.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return []byte{}, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return []byte{}, errors.New("not a regular file")
	case info.Size() > MaxFileSize:
		return []byte{}, fmt.Errorf("the file has %d bytes, and the limit is %d MiB", info.Size(), MaxFileSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return []byte{}, errors.Unwrap(err)
	}
	return text, nil
}
