package golangci

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// fileExclusions are those that linters and formatters both have.
type fileExclusions struct {
	Generated  string   `yaml:"generated"`
	WarnUnused bool     `yaml:"warn-unused"`
	Paths      []string `yaml:"paths"`
}

type exclusions struct {
	Files       fileExclusions `yaml:",inline"`
	PathsExcept []string       `yaml:"paths-except"`
	Presets     []string       `yaml:"presets"`
	Rules       []conditions   `yaml:"rules"`
}

// conditions are those of a rule for exclusion or severity. All must be met.
type conditions struct {
	Linters    []string `yaml:"linters"`
	Path       string   `yaml:"path"`
	PathExcept string   `yaml:"path-except"`
	Text       string   `yaml:"text"`
	Source     string   `yaml:"source"`

	// parts, if set, is what a message of staticcheck must match too.
	parts string
}

type severitySection struct {
	Default string         `yaml:"default"`
	Rules   []severityRule `yaml:"rules"`
}

type severityRule struct {
	When     conditions `yaml:",inline"`
	Severity string     `yaml:"severity"`
}

// presetRules are the rules of the presets, with the ids that version 1 gave them.
var presetRules = []struct{ id, preset, linter, text string }{
	{"EXC0001", "std-error-handling", "errcheck", `(?i)Error return value of .((os\.)?std(out|err)\..*|.*Close|.*Flush|os\.Remove(All)?|.*print(f|ln)?|os\.(Un)?Setenv). is not checked`},
	{"EXC0004", "legacy", "govet", `possible misuse of unsafe.Pointer|should have signature`},
	{"EXC0005", "legacy", "staticcheck", `SA4011`},
	{"EXC0006", "common-false-positives", "gosec", `G103: Use of unsafe calls should be audited`},
	{"EXC0007", "common-false-positives", "gosec", `G204: Subprocess launched with variable`},
	{"EXC0008", "legacy", "gosec", `G104`},
	{"EXC0009", "legacy", "gosec", `(G301|G302|G307): Expect (directory permissions to be 0750|file permissions to be 0600) or less`},
	{"EXC0010", "common-false-positives", "gosec", `G304: Potential file inclusion via variable`},
	{"EXC0011", "comments", "staticcheck", `ST1000|ST1020|ST1021|ST1022`},
	{"EXC0012", "comments", "revive", `exported (.+) should have comment( \(or a comment on this block\))? or be unexported`},
	{"EXC0013", "comments", "revive", `package comment should be of the form "(.+)..."`},
	{"EXC0014", "comments", "revive", `comment on exported (.+) should be of the form "(.+)..."`},
	{"EXC0015", "comments", "revive", `should have a package comment`},
}

func (d *decoder) exclusions(linters exclusions, formatters fileExclusions) {
	const key, formattersKey = "linters.exclusions", "formatters.exclusions"
	f := &d.cfg.filter
	f.generated = d.oneOf(key+".generated", linters.Files.Generated, "strict", "lax", "disable")
	f.formatGenerated = d.oneOf(formattersKey+".generated", formatters.Generated, "lax", "strict", "disable")

	warn := linters.Files.WarnUnused
	f.paths = append(f.paths, d.paths(key+".paths", linters.Files.Paths, warn)...)
	f.pathsExcept = d.paths(key+".paths-except", linters.PathsExcept, warn)
	f.formatPaths = append(f.formatPaths, d.paths(formattersKey+".paths", formatters.Paths, formatters.WarnUnused)...)

	for i, c := range linters.Rules {
		m := d.matcher(fmt.Sprintf("%s.rules[%d]", key, i), c, 2)
		d.watch(m, warn)
		f.rules = append(f.rules, m)
	}
	d.presets(linters.Presets)
}

func (d *decoder) presets(names []string) {
	valid := map[string]bool{}
	for _, r := range presetRules {
		valid[r.preset] = true
		if slices.Contains(names, r.preset) {
			d.exclude("", conditions{Linters: []string{r.linter}, Text: r.text})
		}
	}
	for i, name := range names {
		d.oneOf(fmt.Sprintf("linters.exclusions.presets[%d]", i), name, slices.Sorted(maps.Keys(valid))...)
	}
}

func (d *decoder) exclude(key string, c conditions) {
	d.cfg.rules = append(d.cfg.rules, d.matcher(key, c, 1))
}

func (d *decoder) paths(key string, patterns []string, warn bool) []*matcher {
	var matchers []*matcher
	for i, pattern := range patterns {
		m := &matcher{key: fmt.Sprintf("%s[%d]", key, i)}
		m.path = d.regexp(m.key, pattern)
		if pattern == "" {
			d.fail(m.key, "an empty pattern would match every file")
		}
		d.watch(m, warn)
		matchers = append(matchers, m)
	}
	return matchers
}

// watch has Idle tell of a matcher that matches nothing.
func (d *decoder) watch(m *matcher, warn bool) {
	if warn {
		m.idle = d.problem(m.key, "the exclusion matched no finding").Error()
		d.cfg.watched = append(d.cfg.watched, m)
	}
}

func (d *decoder) severity(section severitySection) {
	d.cfg.defaultSeverity = section.Default
	if len(section.Rules) > 0 && section.Default == "" {
		d.fail("severity.rules", "rules need a default severity beside them")
	}
	for i, r := range section.Rules {
		m := d.matcher(fmt.Sprintf("severity.rules[%d]", i), r.When, 1)
		m.severity = cmp.Or(r.Severity, section.Default)
		d.cfg.severities = append(d.cfg.severities, m)
	}
}

// matcher compiles a rule, which must have at least so many conditions.
func (d *decoder) matcher(key string, c conditions, least int) *matcher {
	count := min(len(c.Linters), 1)
	for _, pattern := range []string{c.Path + c.PathExcept, c.Text, c.Source} {
		count += min(len(pattern), 1)
	}
	if count < least {
		d.fail(key, "the rule needs at least %d of linters, path or path-except, text and source", least)
	}
	if c.Path != "" && c.PathExcept != "" && !d.cfg.Version1 {
		d.fail(key, "the rule may have path or path-except, but not both")
	}

	return &matcher{
		key: key, linters: c.Linters, parts: d.regexp(key, c.parts),
		path: d.regexp(key+".path", c.Path), pathExcept: d.regexp(key+".path-except", c.PathExcept),
		text: d.regexp(key+".text", c.Text), source: d.regexp(key+".source", c.Source),
	}
}

// regexp gives nil for an empty pattern.
func (d *decoder) regexp(key, pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		d.fail(key, "%v", err)
	}
	return re
}
