package golangci

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/qualitygate/qualitygate/internal/source"
)

// An Issue is a finding as golangci-lint would have it.
type Issue struct {
	// Linter is golangci-lint's name for the linter, and Text its message, with
	// any prefix such as "SA1019: ".
	Linter, Text string
	// Path is the absolute path of the file, and Source its whole text.
	Path   string
	Line   int
	Source []byte
}

// A filter has the compiled rules for exclusion and severity.
type filter struct {
	// generated holds for every finding, even a formatter's. formatGenerated says
	// only which files are rewritten.
	generated, formatGenerated      string
	paths, pathsExcept, formatPaths []*matcher
	// dirs are from version 1, and match a file's directory.
	dirs []*matcher

	rules, severities []*matcher
	defaultSeverity   string
	watched           []*matcher

	// files has a *fileFacts for each path.
	files sync.Map
}

// A matcher is a rule, or just a pattern for paths. What is nil matches anything.
type matcher struct {
	key                            string
	linters                        []string
	path, pathExcept, text, source *regexp.Regexp
	// parts narrows a rule of version 1 to some checks of staticcheck.
	parts    *regexp.Regexp
	severity string

	// idle is the warning for a matcher that is never used.
	idle string
	used atomic.Bool
}

// fileFacts are what all issues of one file share.
type fileFacts struct {
	source []byte
	lines  func() [][]byte
	// excluded is true of a file in which nothing is reported.
	excluded bool
	// unformatted is true if formatters are to pass it over.
	unformatted func() bool
	// rules and severities are those whose conditions on the path are met.
	rules, severities []*matcher
}

// Excludes reports whether the config hides an issue.
func (c *Config) Excludes(issue Issue) bool {
	facts := c.facts(issue)
	return facts.excluded || IsFormatter(issue.Linter) && facts.unformatted() || facts.first(facts.rules, issue) != nil
}

// Severity gives the severity that the config assigns to an issue. It gives "" if
// there is none, or if it is "@linter", which leaves that to the linter.
func (c *Config) Severity(issue Issue) string {
	severity := c.defaultSeverity
	facts := c.facts(issue)
	if m := facts.first(facts.severities, issue); m != nil {
		severity = m.severity
	}
	if severity == "@linter" {
		return ""
	}
	return severity
}

// Formats reports whether a command that only formats is to rewrite a file. The
// exclusions of linters have no say in that.
func (c *Config) Formats(file string, text []byte) bool {
	rel := c.Relative(file)
	return !matchAny(c.formatPaths, rel) && !matchAny(c.dirs, path.Dir(rel)) && !isGenerated(c.formatGenerated, file, text)
}

// ChecksGenerated reports whether findings in generated files are wanted.
func (c *Config) ChecksGenerated() bool { return c.generated == "disable" }

// Idle gives a warning for each exclusion that has hidden no issue so far, if the
// config sets warn-unused.
func (c *Config) Idle() []string {
	var warnings []string
	for _, m := range c.watched {
		if !m.used.Load() {
			warnings = append(warnings, m.idle)
		}
	}
	return warnings
}

// Relative gives an absolute path as the config's patterns see it.
func (c *Config) Relative(path string) string {
	dir := filepath.Dir(path)
	for !source.Exists(filepath.Join(dir, "go.mod")) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return source.Rel(c.Base(dir), path)
}

func (c *Config) facts(issue Issue) *fileFacts {
	// In an editor, the text at one path changes.
	if known, ok := c.files.Load(issue.Path); ok && bytes.Equal(known.(*fileFacts).source, issue.Source) {
		return known.(*fileFacts)
	}

	rel := c.Relative(issue.Path)
	facts := &fileFacts{
		source:      issue.Source,
		lines:       sync.OnceValue(func() [][]byte { return bytes.Split(issue.Source, []byte("\n")) }),
		excluded:    c.excludesPath(rel) || isGenerated(c.generated, issue.Path, issue.Source),
		unformatted: sync.OnceValue(func() bool { return matchAny(c.formatPaths, rel) }),
		rules:       forPath(c.rules, rel),
		severities:  forPath(c.severities, rel),
	}
	c.files.Store(issue.Path, facts)
	return facts
}

func (f *filter) excludesPath(rel string) bool {
	return matchAny(f.paths, rel) || matchAny(f.dirs, path.Dir(rel)) || f.pathsExcept != nil && !matchAny(f.pathsExcept, rel)
}

func matchAny(paths []*matcher, rel string) bool {
	i := slices.IndexFunc(paths, func(m *matcher) bool { return m.path.MatchString(rel) })
	if i >= 0 {
		paths[i].used.Store(true)
	}
	return i >= 0
}

func forPath(rules []*matcher, rel string) []*matcher {
	return slices.DeleteFunc(slices.Clone(rules), func(m *matcher) bool {
		return m.path != nil && !m.path.MatchString(rel) || m.pathExcept != nil && m.pathExcept.MatchString(rel)
	})
}

// first gives the first of the file's rules that an issue meets, or nil.
func (f *fileFacts) first(rules []*matcher, issue Issue) *matcher {
	for _, m := range rules {
		switch {
		case len(m.linters) > 0 && !slices.Contains(m.linters, issue.Linter):
		case m.parts != nil && issue.Linter == "staticcheck" && !m.parts.MatchString(issue.Text):
		case m.text != nil && !m.text.MatchString(issue.Text):
		case m.source != nil && !f.lineMatches(issue.Line, m.source):
		default:
			m.used.Store(true)
			return m
		}
	}
	return nil
}

func (f *fileFacts) lineMatches(line int, re *regexp.Regexp) bool {
	lines := f.lines()
	i := max(line, 1) - 1
	return i < len(lines) && re.Match(bytes.TrimSuffix(lines[i], []byte("\r")))
}

// laxMarkers make a file generated under `generated: lax`, in any case of letters.
var laxMarkers = []string{"code generated", "do not edit", "autogenerated file", "* generated by: swagger codegen "}

// isGenerated looks at the comments before the first declaration or import.
func isGenerated(mode, path string, text []byte) bool {
	if mode == "disable" {
		return false
	}
	syntax, err := parser.ParseFile(token.NewFileSet(), path, string(text), parser.PackageClauseOnly|parser.ParseComments)
	if err != nil {
		return false // such as go.mod
	}
	if mode == "strict" {
		return ast.IsGenerated(syntax)
	}

	return slices.ContainsFunc(syntax.Comments, func(group *ast.CommentGroup) bool {
		comment := strings.ToLower(group.Text())
		return slices.ContainsFunc(laxMarkers, func(marker string) bool { return strings.Contains(comment, marker) })
	})
}
