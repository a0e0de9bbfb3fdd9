package lint

import (
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// summarize says how much was checked, so that nothing is left out in silence.
func summarize(req Request, r *report.Report, typed *typedRun) {
	s := &r.Summary
	s.Packages = len(req.Set.Selected)
	for _, pkg := range req.Set.Selected {
		globs := exclusions(req.config(pkg))
		for _, f := range pkg.Files {
			s.Files++
			_, built := typed.built[f.Path]
			switch {
			case f.Generated():
				s.Generated++
			case len(globs) > 0 && glob.Any(globs, f.Rel()):
				s.Excluded++
			case !built && typed.wanted[pkg] != nil && f.Constraint() != nil:
				s.Unbuilt++
			}
		}
	}
	if s.Unbuilt > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("vet and staticcheck left out %s for other platforms or tags", spelling.Count(s.Unbuilt, "file")))
	}
	if d := s.Documented; d != nil && d.Total > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("documented: %d of %d (%.1f%%)", d.Covered, d.Total, float64(1000*d.Covered/d.Total)/10))
	}
	r.Warnings = append(r.Warnings, typed.warnings...)
	for _, peers := range peerGroups(req.Set) {
		r.Warnings = slices.Concat(r.Warnings, idleGlobs(req, peers), unreadNeighbours(req, peers))
	}
}

// exclusions gives the globs that keep files from any of our rules.
func exclusions(cfg *config.Config) []string {
	globs := slices.Clone(cfg.Exclude)
	for _, r := range rule.Rules() {
		if r.Group == rule.Gate {
			globs = append(globs, config.Get[[]string](cfg, r.Name+".exclude")...)
		}
	}
	return globs
}

// idleGlobs warns of the config's globs that match nothing.
func idleGlobs(req Request, peers []*source.Module) []string {
	m := peers[0]
	cfg := req.Configs[m.Config]
	globs := slices.Clone(cfg.Exclude)
	for _, r := range rule.Rules() {
		if r.Group == rule.Gate {
			globs = append(globs, cfg.Globs(r)...)
		}
	}
	if len(globs) == 0 {
		return nil
	}
	var rels, warnings []string
	for _, f := range filesOf(peers) {
		rels = append(rels, f.Rel())
	}
	for _, pattern := range glob.Unmatched(globs, rels) {
		// It may be meant for another module under the same config.
		if !glob.OnDisk(pattern, m.Base) {
			warnings = append(warnings, fmt.Sprintf("%s: %q matches no file%s", source.Rel(req.Set.Dir, m.Config), pattern, glob.Hint(pattern, rels)))
		}
	}
	return warnings
}

// unreadNeighbours warns of the files that the module-wide rules could not read,
// outside of the packages asked for.
func unreadNeighbours(req Request, peers []*source.Module) []string {
	if !slices.ContainsFunc([]string{"orphan", "dupdetect"}, func(name string) bool {
		r, _ := rule.Lookup(name)
		return req.runs(r, peers[0])
	}) {
		return nil
	}
	var warnings []string
	for _, f := range filesOf(peers) {
		if f.Err() != nil && !slices.Contains(req.Set.Selected, f.Package) && !req.excluded(f.Package, f.Path) {
			warnings = append(warnings, fmt.Sprintf("%s does not parse, so copies and uses in it may be missed", source.Rel(req.Set.Dir, f.Path)))
		}
	}
	return warnings
}
