// Package physical serves libraries that work with file names and line numbers.
// It hides //line directives from them, so that a line which they report can be
// found again, and lets those that read from disk see an editor's unsaved text.
package physical

import (
	"bytes"
	"errors"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// A View shows the files of a pass at their physical lines.
type View struct {
	// Fset stands in for the pass's. A token.Pos means the same in both.
	Fset *token.FileSet
	// Paths has the name in Fset of each of the pass's Files.
	Paths []string

	pass      *analysis.Pass
	originals map[string]string
}

// Of gives a view for a library that reads no files.
func Of(pass *analysis.Pass) *View { return newView(pass, nil) }

// newView names each file after its copy, if it has one.
func newView(pass *analysis.Pass, copies map[string]string) *View {
	v := &View{Fset: token.NewFileSet(), pass: pass, originals: map[string]string{}}
	shown := map[*token.File]string{}
	for _, syntax := range pass.Files {
		file := pass.Fset.File(syntax.FileStart)
		path, copied := copies[file.Name()]
		if !copied {
			path = file.Name()
		}
		shown[file], v.originals[path] = path, file.Name()
		v.Paths = append(v.Paths, path)
	}

	for file := range pass.Fset.Iterate {
		if path, own := shown[file]; own {
			v.Fset.AddFile(path, file.Base(), file.Size()).SetLines(file.Lines())
		} else {
			v.Fset.AddExistingFiles(file)
		}
	}
	return v
}

// OnDisk calls work with a view whose files can be read from disk. A file whose
// text in the pass is not the one on disk is a temporary copy.
func OnDisk(pass *analysis.Pass, work func(*View) error) (err error) {
	copies := map[string]string{}
	for _, syntax := range pass.Files {
		path := pass.Fset.File(syntax.FileStart).Name()
		text, err := pass.ReadFile(path)
		if err != nil {
			return err
		}
		if saved, err := os.ReadFile(path); err != nil || !bytes.Equal(saved, text) {
			copies[path] = string(text)
		}
	}
	if len(copies) == 0 {
		return work(Of(pass))
	}

	tmp, err := scratch.New()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tmp.Close()) }()

	for path, text := range copies {
		copies[path] = filepath.Join(tmp.Path, filepath.Base(path))
		if err := os.WriteFile(copies[path], []byte(text), 0o600); err != nil {
			return err
		}
	}
	return work(newView(pass, copies))
}

// Pos turns a position in the view into one in the pass.
func (v *View) Pos(at token.Position) (token.Pos, error) {
	at.Filename = v.originals[at.Filename]
	return adapt.Pos(v.pass, at)
}

// Report reports a message at a position in the view.
func (v *View) Report(at token.Position, message string) error {
	pos, err := v.Pos(at)
	if err != nil {
		return err
	}
	v.pass.Report(analysis.Diagnostic{Pos: pos, Message: message})
	return nil
}

// Name gives a file of the view as a message names it: relative to base.
func (v *View) Name(path, base string) string {
	return strings.TrimPrefix(v.originals[path], base+string(filepath.Separator))
}
