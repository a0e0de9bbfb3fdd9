package golangci

import (
	"cmp"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A Lack is something that a config asks for and we do not have.
type Lack struct {
	// Name is what `skip` lists to go without it: a linter or plugin such as
	// "arangolint", or a setting such as "gocritic.foo" or "issues.new".
	Name string
	// Linter is the linter that a setting belongs to, if any.
	Linter string
	// Implied is true of a linter that only `default: all` or `default: fast` enabled.
	Implied bool
	// Err says what is lacking, at its place in the file.
	Err error
}

// Lacking lists what we lack, by name. It has the settings of only the enabled
// linters and formatters, and of those in also.
func (c *Config) Lacking(also ...string) []Lack {
	lacks := slices.DeleteFunc(slices.Clone(c.lacks), func(l Lack) bool {
		return l.Linter != "" && !c.Enabled(l.Linter) && !slices.Contains(also, l.Linter)
	})
	slices.SortFunc(lacks, func(a, b Lack) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(lacks, func(a, b Lack) bool { return a.Name == b.Name })
}

func (d *decoder) lack(l Lack, key, format string, args ...any) {
	l.Err = finding.Problemf(d.cfg.Path, d.line(key), format, args...)
	d.cfg.lacks = append(d.cfg.lacks, l)
}
