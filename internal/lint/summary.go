package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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
	s.Packages, s.Targets = len(req.Set.Selected), typed.targets
	for _, pkg := range req.Set.Selected {
		globs := exclusions(req.config(pkg))
		for _, f := range pkg.Files {
			s.Files++
			built := typed.merger.built[f.Path] != nil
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

	if s.Targets != nil {
		r.Notes = append(r.Notes, "targets: "+strings.Join(s.Targets, ", "))
	}
	if s.Unbuilt > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("vet and staticcheck left out %s for other platforms or tags", spelling.Count(s.Unbuilt, "file")))
	}
	if d := s.Documented; d != nil && d.Total > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("documented: %d of %d (%.1f%%)", d.Covered, d.Total, float64(1000*d.Covered/d.Total)/10))
	}

	r.Warnings = slices.Concat(r.Warnings, typed.warnings, unreadConfigs(req), idleExclusions(req))
	for _, peers := range peerGroups(req.Set) {
		r.Warnings = slices.Concat(r.Warnings, idleGlobs(req, peers), unreadNeighbours(req, peers))
	}
}

// unreadConfigs warns of the config files inside a module, which look as if they applied.
func unreadConfigs(req Request) []string {
	var warnings []string
	seen := map[string]bool{}
	for _, pkg := range req.Set.Selected {
		for dir := pkg.Dir; len(dir) > len(pkg.Module.Dir) && !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			for _, name := range []string{source.ConfigName, strings.Replace(source.ConfigName, ".yaml", ".yml", 1)} {
				if path := filepath.Join(dir, name); source.Exists(path) && !slices.Contains(req.config(pkg).Files, path) {
					warnings = append(warnings, source.Rel(req.Set.Dir, path)+" is not read, since a module has one config: use `overrides` in that one")
				}
			}
		}
	}
	return warnings
}

// idleExclusions warns of the linters' exclusions that hid nothing, in a run that could tell.
func idleExclusions(req Request) []string {
	partial := slices.ContainsFunc(req.Set.Modules(), func(m *source.Module) bool {
		return slices.ContainsFunc(m.Packages, func(pkg *source.Package) bool { return !slices.Contains(req.Set.Selected, pkg) })
	})
	if partial || req.Syntactic || len(req.Only) > 0 {
		return nil
	}

	var warnings []string
	for _, cfg := range req.linterConfigs() {
		warnings = append(warnings, cfg.Lint.Idle()...)
	}
	return warnings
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
	// A policy for tests is in place before the first test is.
	globs := slices.Concat(cfg.Exclude, slices.DeleteFunc(cfg.OverridePaths(), func(glob string) bool { return glob == "**/*_test.go" }))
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
