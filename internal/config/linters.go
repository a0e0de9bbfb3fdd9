package config

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// loadLinters reads the golangci-lint config that is named, or our own two sections.
func (c *Config) loadLinters() (err error) {
	file, sections := c.flags.Golangci, cmp.Or(lookup(c.tree, "linters"), lookup(c.tree, "formatters"))
	if named := lookup(c.tree, "golangci"); named != nil && file == "" {
		if sections != nil {
			return c.origins.problem(named, "golangci: the config has `linters` or `formatters` too: keep one of the two ways")
		}
		file = c.flags.Locate(filepath.Dir(c.origins[named]), c.Golangci)
		if c.Golangci == "" || !source.Exists(file) {
			return c.origins.problem(named, "golangci: there is no file %q", c.Golangci)
		}
	}

	if file != "" {
		c.Files = append(c.Files, file)
		c.Lint, err = golangci.Load(file)
		return err
	}
	if sections == nil {
		return nil
	}
	// Errors are placed in the file that has the sections. Their paths, like our
	// globs, start at the project's own config.
	c.Lint, err = golangci.FromSections(c.Linters, c.Formatters, c.origins.place(sections).File)
	if err != nil {
		return err
	}
	c.Lint.Path = c.Files[0]
	return nil
}

// LinterSettings gives the settings of a linter or formatter, or nil if it takes none.
func (c *Config) LinterSettings(linter string) any {
	if settings, ok := c.linterSettings[linter]; ok {
		return settings
	}
	return cmp.Or(c.Lint, new(golangci.Config)).Settings(linter)
}

// OverridesLinter reports whether an override has changed a linter's settings.
func (c *Config) OverridesLinter(linter string) bool { return c.linterSettings[linter] != nil }

// Configures reports whether the config has a say in a linter's settings.
func (c *Config) Configures(linter string) bool {
	return c.Lint != nil || c.OverridesLinter(linter)
}

func (c *Config) overrideLinters(o Override, entry *yaml.Node) error {
	for _, section := range []map[string]any{o.Linters.Settings, o.Formatters.Settings} {
		for _, linter := range slices.Sorted(maps.Keys(section)) {
			settings, err := golangci.Override(linter, c.LinterSettings(linter), section[linter])
			if err != nil {
				return c.origins.problem(entry, "overrides: %v", err)
			}
			c.linterSettings[linter] = settings
		}
	}
	return nil
}

// Knows reports whether a name is one that `skip` and --skip may list: a rule, a
// group or a check of ours, or something of golangci-lint's that we lack.
func (c *Config) Knows(name string) bool {
	if c.flags.AnyRule || rule.Selectable(name) || slices.Contains(golangci.Names(), name) {
		return true
	}
	if c.Lint == nil {
		return false
	}
	// A program that links no linter cannot tell the names of their checks.
	return !rule.HasLinters() ||
		slices.ContainsFunc(c.Lint.Lacking(golangci.Names()...), func(l golangci.Lack) bool { return l.Name == name })
}

// checkRules comes last, since which names are known depends on the linters' config.
func (v *validator) checkRules(cfg *Config) error {
	for _, named := range v.ruleNames {
		name := named.node.Value
		if warnsOfMutants := strings.Contains(named.key, "warn") && name == rule.Mutant; !cfg.Knows(name) && !warnsOfMutants {
			v.fail(named.node, named.key, "unknown rule %q%s", name, spelling.Hint(name, rule.Selectors()))
		}
	}
	return errors.Join(v.errs...)
}
