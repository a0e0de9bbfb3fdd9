package initconfig

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A counterpart is a linter whose work one of our rules does.
type counterpart struct {
	linter, setting string
	// key is our setting, and limit its place in a draft.
	key   string
	limit func(*draft) *limit
}

var counterparts = []counterpart{
	{"gocyclo", "min-complexity", "complexity.cyclomatic", func(d *draft) *limit { return &d.cyclomatic }},
	{"cyclop", "max-complexity", "complexity.cyclomatic", func(d *draft) *limit { return &d.cyclomatic }},
	{"gocognit", "min-complexity", "complexity.cognitive", func(d *draft) *limit { return &d.cognitive }},
	{"dupl", "threshold", "dupdetect.tokens", func(d *draft) *limit { return &d.tokens }},
}

// carryOver points the draft at golangci-lint's config, and gives our rules the
// limits and the excluded paths that the linters have there.
func (d *draft) carryOver(old *golangci.Config, set *source.Set) (notes []string) {
	d.golangci = source.Rel(set.Root, old.Path)
	notes = []string{"the gate runs the linters of " + d.golangci}

	moved := d.moveLimits(old)
	if moved != nil {
		notes = append(notes, "our own rules take over the limits of "+strings.Join(moved, ", "))
	}
	if !d.moveExclusions(old, set, moved) {
		notes = append(notes, d.golangci+" excludes every file here, so our own rules do not follow its exclusions")
	}

	var lacking []string
	for _, l := range old.Lacking() {
		lacking = append(lacking, l.Name)
		d.skip = append(d.skip, skipped{l.Name, "qualitygate does not have it"})
	}
	if lacking != nil {
		notes = append(notes, "not replaced, and so listed under skip: "+strings.Join(lacking, ", "))
	}
	return notes
}

// moveLimits takes the limits of the linters that run, and names those linters.
// Of two limits for one score, the lower holds.
func (d *draft) moveLimits(old *golangci.Config) (moved []string) {
	taken := map[string]bool{}
	for _, c := range counterparts {
		value := int(number(old.Settings(c.linter), c.setting))
		if !old.Enabled(c.linter) || value < 1 {
			continue
		}

		moved = append(moved, c.linter)
		if ours := c.limit(d); !taken[c.key] || value < ours.value {
			*ours, taken[c.key] = limit{value, fmt.Sprintf("the limit that %s had", c.linter)}, true
		}
		// No rule of ours has a limit on a package's average.
		if number(old.Settings(c.linter), "package-average") == 0 {
			d.skip = append(d.skip, skipped{c.linter, c.key + " has its limit now"})
		}
	}
	return moved
}

// number gives the value under a key of a linter's settings, or 0.
func number(settings any, key string) float64 {
	if settings == nil { // the linter is not linked
		return 0
	}
	for field, value := range reflect.ValueOf(settings).Elem().Fields() {
		if field.Tag.Get("yaml") == key {
			return value.Convert(reflect.TypeFor[float64]()).Float()
		}
	}
	return 0
}

// moveExclusions finds the files on which no linter reports, and those on which the
// moved ones do not. It does nothing, and reports false, if that leaves no file.
func (d *draft) moveExclusions(old *golangci.Config, set *source.Set, moved []string) bool {
	// A rule that depends on the message or the line matches none of these issues.
	hides := func(linter, file string) bool {
		return old.Excludes(golangci.Issue{Linter: linter, Path: filepath.Join(set.Root, file)})
	}
	everywhere := func(file string) bool { return hides("", file) || !old.Tests && strings.HasSuffix(file, "_test.go") }

	files := newTree(set)
	if files.all(everywhere) {
		return false
	}
	d.exclude = files.globs(everywhere)

	// One key serves both scores, so it must not free a file of a limit that it had.
	byAll := func(linters []string) []string {
		files := files.spared(everywhere)
		hidden := func(file string) bool {
			return len(linters) > 0 && !slices.ContainsFunc(linters, func(linter string) bool { return !hides(linter, file) })
		}
		return files.globs(hidden)
	}
	scoring := slices.DeleteFunc(slices.Clone(moved), func(linter string) bool { return linter == "dupl" })
	d.complexityExclude = byAll(scoring)
	if slices.Contains(moved, "dupl") {
		d.cloneExclude = byAll([]string{"dupl"})
	}
	return true
}
