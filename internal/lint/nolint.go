package lint

import (
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"

	"github.com/qualitygate/qualitygate/internal/finding/directive"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// forOtherLinters reports whether a directive is a //nolint comment that names only
// linters which do not run. Such a comment does not count towards max-ignores.
func (req Request) forOtherLinters(d *directive.Directive) bool {
	return d.IsNolint() && !slices.ContainsFunc(rule.Rules(), func(r rule.Rule) bool {
		bundled := r.Group == rule.Linters || r.Group == rule.Formatters
		return d.Concerns(r) && (!bundled || req.runs(r, d.Source.Package.Module))
	})
}

// unusedNolints keeps those of nolintlint's findings whose comment was indeed not needed.
// Nobody can tell that for a linter which did not run.
func (t *typedRun) unusedNolints(directives *directive.Ledger, candidates []finding.Finding) []finding.Finding {
	if len(candidates) == 0 {
		return nil
	}
	files := map[string]*source.File{}
	for _, f := range source.Files(t.req.Set.Selected) {
		files[f.Path] = f
	}

	return slices.DeleteFunc(candidates, func(f finding.Finding) bool {
		linter, _ := directive.UnusedNolint(f)
		parts := slices.DeleteFunc(slices.Clone(rule.Rules()), func(r rule.Rule) bool {
			return r.Linter == "" || linter != "" && r.Linter != linter
		})
		return directives.NolintNeeded(f.Place, linter) || !t.req.ranAll(parts, files[f.File], t.ran)
	})
}
