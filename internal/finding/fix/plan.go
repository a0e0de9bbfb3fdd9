package fix

import (
	"bytes"
	"errors"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
)

// A Plan is the files that some fixes change, worked out and not yet written.
type Plan struct{ Files []File }

// A File is one file before and after.
type File struct {
	Path     string
	Old, New []byte
}

// Diff gives the plan as a patch whose paths are relative to dir.
func (p *Plan) Diff(dir string) string {
	var patch strings.Builder
	for _, f := range p.Files {
		name := source.Rel(dir, f.Path)
		patch.WriteString(udiff.Unified("a/"+name, "b/"+name, string(f.Old), string(f.New)))
	}
	return patch.String()
}

// Apply writes all the files, or none.
func (p *Plan) Apply() error {
	for i, f := range p.Files {
		if err := replace(f.Path, f.Old, f.New); err != nil {
			written := &Plan{p.Files[:i]}
			return errors.Join(err, written.Undo())
		}
	}
	return nil
}

// Undo takes back what Apply has written. It restores every file that it can.
func (p *Plan) Undo() error {
	var errs []error
	for _, f := range p.Files {
		errs = append(errs, replace(f.Path, f.New, f.Old))
	}
	return errors.Join(errs...)
}

// replace never writes over what the user has saved meanwhile.
func replace(path string, from, to []byte) error {
	now, err := source.Read(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, from) {
		return finding.Problemf(path, 0, "the file changed while it was checked, and is left as it is")
	}
	return atomicfile.Write(path, to)
}
