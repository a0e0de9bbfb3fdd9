// Package golangci reads golangci-lint's config: versions 2 and 1, in YAML, TOML
// and JSON. It says which linters run, with which settings, and which of their
// findings are excluded.
//
// It links no linter. The type of a linter's settings comes from the registry, and
// whatever the registry has no place for is listed by Lacking.
package golangci

import (
	"cmp"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A Config is a decoded config. It is safe for concurrent use.
type Config struct {
	// Path is the absolute path of the file.
	Path string
	// Version1 is true of a file in the older format.
	Version1 bool
	// Linters and Formatters are the sorted names of those that are enabled,
	// whether we have them or not.
	Linters, Formatters []string

	// Tags, Tests and GoVersion are from the `run` section. GoVersion is such as
	// "1.24", or "" to take that of go.mod.
	Tags      []string
	Tests     bool
	GoVersion string

	// Warnings name what the file has that golangci-lint passes over too.
	Warnings []string

	pathMode, workDir string
	settings          map[string]any
	lacks             []Lack
	filter
}

// file is the content of a config of version 2.
type file struct {
	Version    string            `yaml:"version"`
	Run        runSection        `yaml:"run"`
	Linters    lintersSection    `yaml:"linters"`
	Formatters formattersSection `yaml:"formatters"`
	Issues     issuesSection     `yaml:"issues"`
	Severity   severitySection   `yaml:"severity"`
	Output     any               `yaml:"output"`
}

type runSection struct {
	Tests    bool     `yaml:"tests"`
	Tags     []string `yaml:"build-tags"`
	Go       string   `yaml:"go"`
	PathMode string   `yaml:"relative-path-mode"`

	// These change how golangci-lint runs, and not what it finds.
	Concurrency  any `yaml:"concurrency"`
	Timeout      any `yaml:"timeout"`
	ExitCode     any `yaml:"issues-exit-code"`
	DownloadMode any `yaml:"modules-download-mode"`
	BuildVCS     any `yaml:"enable-build-vcs"`
	Parallel     any `yaml:"allow-parallel-runners"`
	Serial       any `yaml:"allow-serial-runners"`
}

type lintersSection struct {
	Default    string         `yaml:"default"`
	Enable     []string       `yaml:"enable"`
	Disable    []string       `yaml:"disable"`
	Settings   map[string]any `yaml:"settings"`
	Exclusions exclusions     `yaml:"exclusions"`
}

type formattersSection struct {
	Enable     []string       `yaml:"enable"`
	Settings   map[string]any `yaml:"settings"`
	Exclusions fileExclusions `yaml:"exclusions"`
}

type issuesSection struct {
	New           bool   `yaml:"new"`
	FromRev       string `yaml:"new-from-rev"`
	FromMergeBase string `yaml:"new-from-merge-base"`
	FromPatch     string `yaml:"new-from-patch"`
	Fix           bool   `yaml:"fix"`

	// We never cap or merge findings. whole-files only modifies the keys above.
	MaxPerLinter any `yaml:"max-issues-per-linter"`
	MaxSame      any `yaml:"max-same-issues"`
	UniqByLine   any `yaml:"uniq-by-line"`
	WholeFiles   any `yaml:"whole-files"`
}

// Find gives the config that golangci-lint would take in dir, or "". It looks no
// higher than the root of the repository.
func Find(dir string) string {
	for top := source.Top(dir); ; dir = filepath.Dir(dir) {
		for _, ext := range []string{".json", ".toml", ".yaml", ".yml"} {
			if path := filepath.Join(dir, ".golangci"+ext); source.Exists(path) {
				return path
			}
		}
		if dir == top {
			return ""
		}
	}
}

// Load reads a config file. Its extension names the format, which is YAML unless
// it is .toml or .json.
func Load(path string) (*Config, error) {
	d, err := newDecoder(path)
	if err != nil {
		return nil, err
	}
	tree, err := readTree(d.cfg.Path)
	if err != nil {
		return nil, err
	}

	f := file{Run: runSection{Tests: true}}
	var unknown []string
	switch v := lowerKeys(tree)["version"]; fmt.Sprint(cmp.Or(v, "1")) {
	case "2":
		unknown = d.decode("", tree, &f)
	case "1":
		f, unknown = d.fromVersion1(tree)
	default:
		return nil, d.problem("version", "the config has version %q, and we read versions 2 and 1", fmt.Sprint(v))
	}
	for _, key := range unknown {
		d.warn(key, "golangci-lint has no such key, so it has no effect")
	}
	return d.build(f)
}

// FromSections decodes the `linters` and `formatters` sections of the YAML file at
// path, as the YAML library gave them. Either may be nil. Here an unknown key is an error.
func FromSections(linters, formatters any, path string) (*Config, error) {
	d, err := newDecoder(path)
	if err != nil {
		return nil, err
	}
	d.strict = true
	tree, err := normalize(map[string]any{"linters": linters, "formatters": formatters}, 0)
	if err != nil {
		return nil, d.problem("", "%v", err)
	}

	f := file{Run: runSection{Tests: true}}
	for _, key := range d.decode("", tree, &f) {
		d.fail(key, "unknown key")
	}
	return d.build(f)
}

func newDecoder(path string) (*decoder, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(workDir, path)
	}
	return &decoder{cfg: &Config{Path: path, workDir: workDir, settings: map[string]any{}}}, nil
}

// build checks the values of a file and makes the config of them.
func (d *decoder) build(f file) (*Config, error) {
	// A value that could not be decoded would only cause more errors.
	if d.errs != nil {
		return nil, errors.Join(d.errs...)
	}

	d.run(f.Run)
	d.issues(f.Issues)
	plugins := d.allSettings(f)
	d.selectLinters(f.Linters, plugins)
	d.selectFormatters(f.Formatters.Enable)
	d.exclusions(f.Linters.Exclusions, f.Formatters.Exclusions)
	d.severity(f.Severity)
	if d.errs != nil {
		return nil, errors.Join(d.errs...)
	}
	return d.cfg, nil
}

func (d *decoder) run(run runSection) {
	c := d.cfg
	c.Tags, c.Tests = run.Tags, run.Tests
	c.pathMode = d.oneOf("run.relative-path-mode", run.PathMode, "cfg", "gomod", "gitroot", "wd")

	c.GoVersion = strings.TrimPrefix(run.Go, "go")
	if c.GoVersion != "" && !version.IsValid("go"+c.GoVersion) {
		d.fail("run.go", "want a version of Go such as \"1.24\", not %q", run.Go)
	}
}

func (d *decoder) issues(issues issuesSection) {
	for key, set := range map[string]bool{
		"issues.new":                 issues.New,
		"issues.new-from-rev":        issues.FromRev != "",
		"issues.new-from-merge-base": issues.FromMergeBase != "",
		"issues.new-from-patch":      issues.FromPatch != "",
	} {
		if set {
			d.lack(Lack{Name: key}, key, "qualitygate does not have the setting %s: use --since or a baseline", key)
		}
	}
	if issues.Fix {
		d.warn("issues.fix", "qualitygate changes files only with --fix")
	}
}

// Base gives the directory that the config's paths are relative to, for the code of
// the module in moduleDir.
func (c *Config) Base(moduleDir string) string {
	switch {
	case c.pathMode == "cfg":
		return filepath.Dir(c.Path)
	case c.pathMode == "gitroot":
		return source.Top(moduleDir)
	case c.pathMode == "wd" && source.Within(c.workDir, moduleDir):
		return c.workDir
	}
	// This is also for "wd" inside the module: go vet runs us in the directory of
	// each package, and that must not change what is excluded.
	return moduleDir
}
