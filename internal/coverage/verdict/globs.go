package verdict

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/glob"
	"github.com/qualitygate/qualitygate/internal/source"
)

// CheckGlobs holds each config's globs against all files that it governs, whether
// selected or not. A threshold for no file is an error, as it would check nothing.
func CheckGlobs(set *source.Set, options map[string]Options) (warnings []string, err error) {
	var errs []error
	for _, config := range slices.Sorted(maps.Keys(options)) {
		opts := options[config]
		if len(opts.Exclude)+len(opts.Paths) == 0 {
			continue
		}
		rels := governed(set, config)
		for _, pattern := range glob.Unmatched(opts.Exclude, rels) {
			warnings = append(warnings, fmt.Sprintf("coverage.exclude: %q matches no file", pattern))
		}
		for _, pattern := range glob.Unmatched(slices.Sorted(maps.Keys(opts.Paths)), rels) {
			errs = append(errs, finding.Problemf(config, lineOf(config, pattern), "coverage.paths: %q matches no file", pattern))
		}
	}
	return warnings, errors.Join(errs...)
}

// governed lists the Go files that a config's globs can be about. Some may be in
// modules that this run does not enter.
func governed(set *source.Set, config string) []string {
	i := slices.IndexFunc(set.Modules(), func(m *source.Module) bool { return m.Config == config })
	base := set.Modules()[i].Base
	var rels []string
	_ = filepath.WalkDir(base+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
		switch rel := source.Rel(base, path); {
		case err != nil: // the source set reports what it cannot read
		case d.IsDir() && rel != "." && (strings.HasPrefix(d.Name(), ".") || d.Name() == "node_modules"):
			return fs.SkipDir
		case strings.HasSuffix(rel, ".go") && !strings.HasSuffix(rel, "_test.go"):
			rels = append(rels, rel)
		}
		return nil
	})
	return rels
}

// lineOf finds a key in a config, or gives 0.
func lineOf(config, key string) int {
	text, _ := os.ReadFile(config)
	isKey := regexp.MustCompile(regexp.QuoteMeta(key) + `["']?\s*:`).MatchString
	return 1 + slices.IndexFunc(strings.Split(string(text), "\n"), isKey)
}
