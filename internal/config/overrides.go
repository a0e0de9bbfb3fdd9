package config

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// Override has the keys of an entry of `overrides`, beside the sections of rules.
type Override struct {
	// Paths has globs for the files that the entry is for.
	Paths []string `yaml:"paths" check:"glob"`
	// Skip adds to the rules and groups that do not run.
	Skip []string `yaml:"skip" check:"rule"`
	// Warn adds to the rules and groups whose findings fail nothing.
	Warn []string `yaml:"warn" check:"rule"`
	// Linters has other settings for the bundled linters.
	Linters OverrideSettings `yaml:"linters"`
	// Formatters has other settings for the bundled formatters.
	Formatters OverrideSettings `yaml:"formatters"`
}

// OverrideSettings is all that an override can say of linters.
type OverrideSettings struct {
	// Settings are laid over the linters' own, key by key.
	Settings map[string]any `yaml:"settings"`
}

func (c *Config) listOverrides() []Override {
	var all []Override
	for _, entry := range c.Field("overrides").Seq2() {
		all = append(all, entry.Field(0).Interface().(Override))
	}
	return all
}

// For gives the config of a file, by its path as the globs see it: c under the
// overrides that match, a later one over an earlier. Files that match the same
// overrides get the same pointer.
func (c *Config) For(rel string) *Config {
	var matching []int
	for i, o := range c.overrides {
		if glob.Any(o.Paths, rel) {
			matching = append(matching, i)
		}
	}
	if matching == nil {
		return c
	}

	key := fmt.Sprint(matching)
	known, ok := c.variants.Load(key)
	if !ok {
		variant, _ := c.under(matching) // Load has tried each override
		known, _ = c.variants.LoadOrStore(key, variant)
	}
	return known.(*Config)
}

// under gives the config with some of its overrides applied.
func (c *Config) under(indexes []int) (*Config, error) {
	entries := c.overrideNodes()
	tree := c.tree
	for _, i := range indexes {
		keys := &yaml.Node{Kind: yaml.MappingNode}
		for _, p := range inForce(entries[i]) {
			if p.key.Value != "paths" {
				keys.Content = append(keys.Content, p.key, p.value)
			}
		}
		tree = merge(tree, keys, "skip", "warn")
	}
	variant, err := decode(tree, c.origins, c.flags)
	if err != nil {
		return nil, err
	}

	variant.Lint, variant.Files, variant.linterSettings = c.Lint, c.Files, map[string]any{}
	for _, i := range indexes {
		if err := variant.overrideLinters(c.overrides[i], entries[i]); err != nil {
			return nil, err
		}
	}
	return variant, nil
}

func (c *Config) overrideNodes() []*yaml.Node {
	list := lookup(c.tree, "overrides")
	if list == nil {
		return nil
	}
	// The library drops an empty entry.
	return slices.DeleteFunc(slices.Clone(list.Content), yamlfile.IsNull)
}

// checkOverrides tries each override, so that a mistake shows before a file needs it.
func (c *Config) checkOverrides() error {
	c.overrides = c.listOverrides()
	for i, entry := range c.overrideNodes() {
		if len(c.overrides[i].Paths) == 0 {
			return c.origins.problem(entry, "overrides: the entry needs `paths`")
		}
		if _, err := c.under([]int{i}); err != nil {
			return err
		}
	}
	return nil
}

// OverridePaths gives the globs of all overrides.
func (c *Config) OverridePaths() []string {
	var globs []string
	for _, o := range c.overrides {
		globs = append(globs, o.Paths...)
	}
	return globs
}

// HasOverrides reports whether For can give any other config.
func (c *Config) HasOverrides() bool { return len(c.overrides) > 0 }
