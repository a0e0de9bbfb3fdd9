package report

import (
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// sarifFixes leaves out a fix that would write a secret, since a masked one would be wrong.
func (r *Report) sarifFixes(fixes []finding.Fix, files sources) (all []sarifFix) {
	for _, fix := range fixes {
		if slices.ContainsFunc(fix.Edits, func(e finding.Edit) bool { return r.mask(e.Text) != e.Text }) {
			continue
		}

		out := sarifFix{Description: sarifText(r.mask(fix.Message))}
		for _, e := range fix.Edits {
			name := source.Rel(files.base, e.File)
			i := slices.IndexFunc(out.Changes, func(c sarifChange) bool { return c.ArtifactLocation == sarifFile(name) })
			if i < 0 {
				out.Changes, i = append(out.Changes, sarifChange{ArtifactLocation: sarifFile(name)}), len(out.Changes)
			}

			start, end := files.place(name, e.Start), files.place(name, e.End)
			region := sarifRegion{start.Line, files.column(start), end.Line, files.column(end)}
			out.Changes[i].Replacements = append(out.Changes[i].Replacements, sarifReplacement{region, sarifContent{e.Text}})
		}
		all = append(all, out)
	}
	return all
}
