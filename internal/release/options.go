// Package release holds the options and the results of the checks that tell
// whether a commit is safe to tag. Each check is a package below it.
package release

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/secrets"
)

func init() { config.Register("release", DefaultOptions) }

// Options are the release section of the config.
type Options struct {
	// Skip names checks that run only when --only asks for them.
	Skip []string `yaml:"skip" check:"oneof=sanitize|credentials|docs|pack|audit|contract|downstream|alerts"`
	// Exclude has globs for files in which no check reports.
	Exclude    []string        `yaml:"exclude" check:"glob"`
	Sanitize   secrets.Options `yaml:"sanitize"`
	Docs       Docs            `yaml:"docs"`
	Pack       Pack            `yaml:"pack"`
	Audit      Audit           `yaml:"audit"`
	Downstream Downstream      `yaml:"downstream"`
	Alerts     Alerts          `yaml:"alerts"`
}

// Docs says what the documentation must have.
type Docs struct {
	Exclude []string `yaml:"exclude" check:"glob"`
	// FrontMatter gives, for a glob of Markdown files, the keys that each must set.
	FrontMatter map[string][]string `yaml:"front-matter" check:"glob"`
}

// Pack tunes the dry run of the module zip.
type Pack struct {
	Exclude []string `yaml:"exclude" check:"glob"`
}

// Audit says where vulnerabilities are looked up.
type Audit struct {
	// DB is the URL of the database.
	DB string `yaml:"db"`
	// Ignore has the ids or aliases of vulnerabilities that are accepted.
	Ignore []string `yaml:"ignore"`
}

// Validate refuses a database that is no URL.
func (a Audit) Validate() error {
	if u, err := url.Parse(a.DB); a.DB != "" && (err != nil || !slices.Contains([]string{"https", "http", "file"}, u.Scheme)) {
		return fmt.Errorf("the database %q is not an https://, http:// or file:// URL", a.DB)
	}
	return nil
}

// Downstream names the modules that depend on this one. Naming any turns the check on.
type Downstream struct {
	Modules []Dependent `yaml:"modules"`
	// Discover is a shell command that prints more of them, one on each line.
	Discover string `yaml:"discover"`
	// Limit caps how many are tested, unless it is 0.
	Limit int `yaml:"limit" check:"min=0"`
	// Timeout is for one build and test of one dependent.
	Timeout time.Duration `yaml:"timeout"`
}

// A Dependent is a module path with an optional @version, or a directory.
type Dependent string

// Local reports whether d is a directory. As in go.mod, its spelling decides.
func (d Dependent) Local() bool { return modfile.IsDirectoryPath(string(d)) }

// Validate refuses what is neither a directory nor a module.
func (d Dependent) Validate() error {
	if path, _, _ := strings.Cut(string(d), "@"); !d.Local() && module.CheckPath(path) != nil {
		return fmt.Errorf("%q is neither a module path nor a directory that begins with ./ or ../", string(d))
	}
	return nil
}

// Alerts says which of GitHub's alerts are read.
type Alerts struct {
	Enabled bool `yaml:"enabled"`
	// Repo is OWNER/NAME. Without it, gh finds the repository from git's remotes.
	Repo string `yaml:"repo"`
	// Kinds are the scanners that must be set up and clean.
	Kinds []string `yaml:"kinds" check:"oneof=dependabot|secret-scanning|code-scanning"`
}

var repoName = regexp.MustCompile(`^[\w-]+/\.*[\w-][\w.-]*$`)

// Validate refuses a repository's name that would lead to another URL, and a
// check that could not fail.
func (a Alerts) Validate() error {
	switch {
	case a.Repo != "" && !repoName.MatchString(a.Repo):
		return fmt.Errorf("the repo %q is not OWNER/NAME", a.Repo)
	case a.Kinds != nil && len(a.Kinds) == 0:
		return errors.New("kinds is empty: name at least one")
	}
	return nil
}

// DefaultOptions gives the options that hold where the config sets none.
func DefaultOptions() Options {
	return Options{
		Audit:      Audit{DB: "https://vuln.go.dev"},
		Downstream: Downstream{Timeout: 10 * time.Minute},
		Alerts:     Alerts{Kinds: []string{"dependabot", "secret-scanning", "code-scanning"}},
	}
}
