package lint

import (
	"slices"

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
