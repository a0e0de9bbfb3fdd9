package verdict

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// Globs are those of one section of a config.
type Globs struct {
	Section string
	// Always is about test files, and the others about the rest.
	Exclude, Paths, Always []string
}

// Globs gives those of the options.
func (o *Options) Globs() Globs {
	return Globs{"coverage", o.Exclude, slices.Sorted(maps.Keys(o.Paths)), o.Always}
}

// CheckGlobs matches each config's globs against all files that it governs, whether
// selected or not. A threshold for no file is an error, as it would check nothing.
func CheckGlobs(set *source.Set, byConfig map[string]Globs) (warnings []string, err error) {
	var errs []error
	for _, config := range slices.Sorted(maps.Keys(byConfig)) {
		g := byConfig[config]
		if len(g.Exclude)+len(g.Paths)+len(g.Always) == 0 {
			continue
		}

		rels, tests := governed(set, config)
		for _, pattern := range glob.Unmatched(g.Always, tests) {
			errs = append(errs, finding.Problemf(config, 0, "%s.always: %q matches no test file%s", g.Section, pattern, glob.Hint(pattern, tests)))
		}
		for _, pattern := range glob.Unmatched(g.Exclude, rels) {
			warnings = append(warnings, fmt.Sprintf("%s.exclude: %q matches no file%s", g.Section, pattern, glob.Hint(pattern, rels)))
		}
		for _, pattern := range glob.Unmatched(g.Paths, rels) {
			errs = append(errs, finding.Problemf(config, lineOf(config, pattern), "%s.paths: %q matches no file%s", g.Section, pattern, glob.Hint(pattern, rels)))
		}
	}
	return warnings, errors.Join(errs...)
}

// governed lists the Go files that a config's globs can be about. Some may be in
// modules that this run does not enter.
func governed(set *source.Set, config string) (rels, tests []string) {
	i := slices.IndexFunc(set.Modules(), func(m *source.Module) bool { return m.Config == config })
	m := set.Modules()[i]
	packages := m.Project.Packages()
	for _, dir := range source.ModulesBelow(m.Base) {
		// A module that cannot be read has no file for a glob to match.
		if other, err := m.Project.ReadModule(dir); err == nil {
			packages = append(packages, other.Packages...)
		}
	}

	for _, f := range source.Files(packages) {
		if f.Test {
			tests = append(tests, source.Rel(m.Base, f.Path))
		} else {
			rels = append(rels, source.Rel(m.Base, f.Path))
		}
	}
	return rels, tests
}

// lineOf finds a key in a config, or gives 0.
func lineOf(config, key string) int {
	text, _ := os.ReadFile(config) // the public API has no config file
	isKey := regexp.MustCompile(regexp.QuoteMeta(key) + `["']?\s*:`).MatchString
	return 1 + slices.IndexFunc(strings.Split(string(text), "\n"), isKey)
}
