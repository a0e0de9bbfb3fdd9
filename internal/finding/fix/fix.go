// Package fix turns the edits that rules suggest into new versions of files.
//
// A [Planner] chooses the fixes that can be applied together, and works out their
// [Plan]. [Bisect] finds those among them that break the code.
package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Planner works on the files of a set, as they were when they were checked.
type Planner struct {
	// files has the file to edit for each path. Links to one file all lead to the same.
	files map[string]*source.File
	names packageNames
}

// NewPlanner is for findings in the set's selected packages.
func NewPlanner(set *source.Set) *Planner {
	p := &Planner{files: map[string]*source.File{}, names: packageNames{}}
	for _, f := range source.Files(set.Selected) {
		p.files[f.Path] = f
	}
	return p
}

// Choose gives the findings whose fixes can be applied together, each of them
// whole. Of two that overlap it takes the first in the report's order.
func (p *Planner) Choose(findings []finding.Finding, unsafe bool) []finding.Finding {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		return !p.editable(f) || !unsafe && p.loss(f) != ""
	})
	finding.Sort(findings)
	p.resolveLinks(findings)

	var chosen []finding.Finding
	taken := map[string][]finding.Edit{}
	for _, f := range findings {
		if slices.ContainsFunc(f.Edits, func(e finding.Edit) bool { return overlaps(e, taken[e.File]) }) {
			continue
		}
		chosen = append(chosen, f)
		for _, e := range f.Edits {
			taken[e.File] = append(taken[e.File], e)
		}
	}
	return chosen
}

// editable reports whether a finding has a fix that lies within the user's own Go files.
func (p *Planner) editable(f finding.Finding) bool {
	return len(f.Edits) > 0 && !slices.ContainsFunc(f.Edits, func(e finding.Edit) bool {
		file := p.files[e.File]
		return file == nil || file.Generated() || e.End > len(file.Text())
	})
}

// resolveLinks points the edits of a file that has several names at one of them.
func (p *Planner) resolveLinks(findings []finding.Finding) {
	edited := map[string]*source.File{}
	for _, f := range findings {
		for _, e := range f.Edits {
			edited[e.File] = p.files[e.File]
		}
	}
	originals := source.Originals(slices.Collect(maps.Values(edited)))

	for i, f := range findings {
		findings[i].Edits = slices.Clone(f.Edits)
		for j, e := range f.Edits {
			if original := originals[p.files[e.File]]; original != nil {
				findings[i].Edits[j].File = original.Path
			}
		}
	}
}

// overlaps reports whether e collides with another edit. Two fixes may share one, such as an import.
func overlaps(e finding.Edit, taken []finding.Edit) bool {
	return slices.ContainsFunc(taken, func(t finding.Edit) bool {
		return t != e && (t.Start < e.End && e.Start < t.End || t.Start == e.Start)
	})
}

// Plan works out the files for fixes that Choose gave. The error is a [Broken] if
// they leave no valid Go file.
func (p *Planner) Plan(ctx context.Context, fixes []finding.Finding) (*Plan, error) {
	edits := editsByFile(fixes...)
	plan := &Plan{}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		file := p.files[path]
		text, err := applyEdits(file, edits[path])
		if err != nil {
			return nil, Broken{err}
		}
		if text, err = p.format(ctx, file, text); err != nil {
			return nil, err
		}
		plan.Files = append(plan.Files, File{path, file.Text(), text})
	}
	return plan, nil
}

// editsByFile takes an edit that several fixes share only once.
func editsByFile(fixes ...finding.Finding) map[string][]finding.Edit {
	edits := map[string][]finding.Edit{}
	owners := map[finding.Edit]int{}
	for i, f := range fixes {
		for _, e := range f.Edits {
			if owner, ok := owners[e]; !ok || owner == i {
				owners[e], edits[e.File] = i, append(edits[e.File], e)
			}
		}
	}
	return edits
}

func applyEdits(f *source.File, edits []finding.Edit) ([]byte, error) {
	slices.SortStableFunc(edits, func(a, b finding.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })

	var changes []udiff.Edit
	lineEnds := lineEndsOf(f.Text())
	for _, e := range edits {
		changes = append(changes, udiff.Edit{Start: e.Start, End: e.End, New: lineEnds.Replace(e.Text)})
	}
	return udiff.ApplyBytes(f.Text(), changes)
}
