// Package fix turns the edits that analyzers suggest into new versions of files.
package fix

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
)

// A Plan is the fixes for some findings, worked out and not yet written.
type Plan struct {
	Files []File
	// Fixed counts the findings whose fixes are in the plan.
	Fixed int
}

// A File is one file before and after.
type File struct {
	Path     string
	Old, New []byte
}

// New plans the fixes for findings in the set. Each is taken whole or not at all.
// With an error, the plan is empty.
func New(set *source.Set, findings []finding.Finding) (*Plan, error) {
	files := map[string]*source.File{}
	for _, f := range source.Files(set.Selected) {
		files[f.Path] = f
	}
	p, edits := &Plan{}, map[string][]finding.Edit{}
	for _, f := range findings {
		unfit := func(e finding.Edit) bool {
			return files[e.File] == nil || files[e.File].Generated() || collides(e, edits[e.File])
		}
		if len(f.Edits) == 0 || slices.ContainsFunc(f.Edits, unfit) {
			continue
		}
		p.Fixed++
		for _, e := range f.Edits {
			edits[e.File] = append(edits[e.File], e)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		text, err := edited(files[path], edits[path])
		if err != nil {
			return &Plan{}, finding.Problemf(path, 0, "a suggested fix cannot be applied: %v", err)
		}
		p.Files = append(p.Files, File{path, files[path].Text(), text})
	}
	return p, nil
}

// collides reports whether e overlaps another edit. Two fixes may share one, such as an import.
func collides(e finding.Edit, taken []finding.Edit) bool {
	return slices.ContainsFunc(taken, func(t finding.Edit) bool {
		return t != e && (t.Start < e.End && e.Start < t.End || t.Start == e.Start)
	})
}

func edited(f *source.File, edits []finding.Edit) ([]byte, error) {
	slices.SortStableFunc(edits, func(a, b finding.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var changes []udiff.Edit
	lineEnds := lineEndsOf(f.Text())
	for _, e := range slices.Compact(edits) {
		changes = append(changes, udiff.Edit{Start: e.Start, End: e.End, New: lineEnds.Replace(e.Text)})
	}
	text, err := udiff.ApplyBytes(f.Text(), changes)
	if err != nil {
		return nil, err
	}
	return tidy(f, text)
}

// Diff gives the plan as a patch whose paths are relative to dir.
func (p *Plan) Diff(dir string) string {
	var patch bytes.Buffer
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
			return errors.Join(err, (&Plan{Files: p.Files[:i]}).Undo())
		}
	}
	return nil
}

// Undo takes back what Apply has written.
func (p *Plan) Undo() error {
	var err error
	for _, f := range p.Files {
		err = errors.Join(err, replace(f.Path, f.New, f.Old))
	}
	return err
}

// replace never writes over what the user has saved meanwhile.
func replace(path string, from, to []byte) error {
	if now, _ := source.Read(path); !bytes.Equal(now, from) {
		return finding.Problemf(path, 0, "the file changed while it was checked, and is left as it is")
	}
	return atomicfile.Write(path, to)
}
