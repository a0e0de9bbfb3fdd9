package golangci

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// v1File is the content of a config of version 1, as its last release read it.
type v1File struct {
	Version any `yaml:"version"`
	Run     struct {
		Current     runSection `yaml:",inline"`
		Dirs        []string   `yaml:"skip-dirs"`
		Files       []string   `yaml:"skip-files"`
		DefaultDirs bool       `yaml:"skip-dirs-use-default"`
		Deadline    any        `yaml:"deadline"`
		ShowStats   any        `yaml:"show-stats"`
	} `yaml:"run"`
	Linters  v1Linters      `yaml:"linters"`
	Settings map[string]any `yaml:"linters-settings"`
	Issues   v1Issues       `yaml:"issues"`
	Severity struct {
		Default       string         `yaml:"default-severity"`
		CaseSensitive bool           `yaml:"case-sensitive"`
		Rules         []severityRule `yaml:"rules"`
	} `yaml:"severity"`
	Output any `yaml:"output"`
	// Service was for a hosted service.
	Service any `yaml:"service"`
}

type v1Issues struct {
	Current         issuesSection `yaml:",inline"`
	Texts           []string      `yaml:"exclude"`
	Rules           []conditions  `yaml:"exclude-rules"`
	CaseSensitive   bool          `yaml:"exclude-case-sensitive"`
	UseDefault      bool          `yaml:"exclude-use-default"`
	Include         []string      `yaml:"include"`
	Dirs            []string      `yaml:"exclude-dirs"`
	DefaultDirs     bool          `yaml:"exclude-dirs-use-default"`
	Files           []string      `yaml:"exclude-files"`
	Generated       string        `yaml:"exclude-generated"`
	GeneratedStrict bool          `yaml:"exclude-generated-strict"`
}

// v1DefaultDirs are those that version 1 leaves out unasked, and the go command does not.
const v1DefaultDirs = `(^|/)(third_party|examples|Godeps|builtin)($|/)`

// fromVersion1 gives the file of version 2 that means the same. Exclusions go straight
// into the config, so that errors name their own keys.
func (d *decoder) fromVersion1(tree map[string]any) (f file, unknown []string) {
	d.cfg.Version1 = true
	var old v1File
	old.Run.Current = runSection{Tests: true, PathMode: "wd"}
	old.Run.DefaultDirs, old.Issues.DefaultDirs, old.Issues.UseDefault = true, true, true
	unknown = d.decode("", tree, &old)
	for _, key := range []string{"formatters", "linters.default", "linters.settings", "linters.exclusions"} {
		if slices.Contains(unknown, key) {
			d.fail(key, `the key is from version 2: add version: "2" to the file`)
		}
	}

	f.Run, f.Issues = old.Run.Current, old.Issues.Current
	custom, _ := old.Settings["custom"].(map[string]any) // anything else is refused with the settings
	plugins := slices.Collect(maps.Keys(lowerKeys(custom)))
	enabled := d.v1Enabled(old.Linters, plugins)
	d.v1Selection(enabled, plugins, &f)

	generated := d.oneOf("issues.exclude-generated", old.Issues.Generated, "lax", "strict", "disable")
	if old.Issues.GeneratedStrict {
		generated = "strict"
	}
	f.Linters.Exclusions.Files.Generated, f.Formatters.Exclusions.Generated = generated, generated
	d.v1Paths(old)
	d.v1Rules(old.Issues)
	d.v1Settings(old.Settings, enabled, &f)

	f.Severity.Default = old.Severity.Default
	for _, r := range old.Severity.Rules {
		f.Severity.Rules = append(f.Severity.Rules, severityRule{r.When.fromVersion1(old.Severity.CaseSensitive), r.Severity})
	}
	return f, unknown
}

func (d *decoder) v1Paths(old v1File) {
	c := d.cfg
	c.paths = slices.Concat(d.paths("issues.exclude-files", old.Issues.Files, false), d.paths("run.skip-files", old.Run.Files, false))
	c.formatPaths = slices.Clone(c.paths)

	c.dirs = slices.Concat(d.paths("issues.exclude-dirs", old.Issues.Dirs, false), d.paths("run.skip-dirs", old.Run.Dirs, false))
	if old.Issues.DefaultDirs && old.Run.DefaultDirs {
		c.dirs = append(c.dirs, d.paths("", []string{v1DefaultDirs}, false)...)
	}
}

func (d *decoder) v1Rules(issues v1Issues) {
	for i, text := range issues.Texts {
		d.exclude(fmt.Sprintf("issues.exclude[%d]", i), conditions{Text: text}.fromVersion1(issues.CaseSensitive))
	}
	for i, c := range issues.Rules {
		d.cfg.rules = append(d.cfg.rules, d.matcher(fmt.Sprintf("issues.exclude-rules[%d]", i), c.fromVersion1(issues.CaseSensitive), 2))
	}

	for _, r := range presetRules {
		if issues.UseDefault && !slices.Contains(issues.Include, r.id) {
			d.exclude("", conditions{Linters: []string{r.linter}, Text: r.text})
		}
	}
}

// partPrefixes begin the messages of each part of staticcheck.
var partPrefixes = map[string]string{"gosimple": `S\d`, "stylecheck": "ST", "staticcheck": "SA"}

// fromVersion1 renames the linters of a rule. Its text and source ignored case by default.
func (c conditions) fromVersion1(caseSensitive bool) conditions {
	names := withoutAliases(c.Linters)
	c.Linters = nil
	var prefixes []string
	for _, name := range names {
		c.Linters = append(c.Linters, v2Name(name))
		if prefix, ok := partPrefixes[name]; ok {
			prefixes = append(prefixes, prefix)
		}
	}
	// A rule for stylecheck must not come to hide what staticcheck finds. No
	// version 1 had the QF checks, so they go with any part.
	if prefixes != nil {
		c.parts = "^(QF|" + strings.Join(prefixes, "|") + ")"
	}

	for _, pattern := range []*string{&c.Text, &c.Source} {
		if *pattern != "" && !caseSensitive {
			*pattern = "(?i)" + *pattern
		}
	}
	return c
}
