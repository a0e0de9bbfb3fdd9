package finding

import (
	"go/ast"
	"go/token"
	"os"
)

// Positions turns places back into positions of a driver's file set, to which
// it adds the files that the driver did not parse.
type Positions struct {
	fset  *token.FileSet
	files map[string]*token.File
}

// NewPositions is for a driver that parsed these files.
func NewPositions(fset *token.FileSet, parsed []*ast.File) Positions {
	p := Positions{fset, map[string]*token.File{}}
	for _, f := range parsed {
		file := fset.File(f.FileStart)
		p.files[file.Name()] = file
	}
	return p
}

// Pos gives the position of a place.
func (p Positions) Pos(place Place) token.Pos {
	file := p.file(place.File)
	start := file.Offset(file.LineStart(min(max(place.Line, 1), file.LineCount())))
	return file.Pos(start + max(place.Column, 1) - 1)
}

// Offset gives the position of a byte in the file at path.
func (p Positions) Offset(path string, offset int) token.Pos { return p.file(path).Pos(offset) }

func (p Positions) file(path string) *token.File {
	if p.files[path] == nil {
		text, _ := os.ReadFile(path) // read moments ago; if it is gone, its name still shows
		p.files[path] = p.fset.AddFile(path, -1, len(text)+1)
		p.files[path].SetLinesForContent(append(text, '\n'))
	}
	return p.files[path]
}
