package lint

import (
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// label gives a finding the names that golangci-lint has for it.
func label(f *finding.Finding, r rule.Rule) {
	f.Linter = r.Linter
	if r.Linter != "" && r.Linter != r.Name {
		f.Check = r.Name
		return
	}

	var checks []string
	if r.Checks != nil {
		checks = r.Checks()
	}
	if prefix, _, _ := strings.Cut(f.Message, ":"); slices.Contains(checks, prefix) {
		// As the metric, the check has baseline entries of its own.
		f.Check, f.Metric = prefix, prefix
	}
}

// admit reports whether the config wants a labelled finding of the driver's, and
// gives it the severity that the linters' config assigns.
func (req Request) admit(pkg *source.Package, f *finding.Finding) bool {
	r, _ := rule.Lookup(f.Rule)
	cfg := req.configFor(pkg, f.File)
	if req.excluded(pkg, f.File) || !req.runsUnder(r, cfg) {
		return false
	}

	file := pkg.File(f.File) // nil for assembly and go.mod
	if cfg.Lint == nil || f.Linter == "" {
		return file == nil || !file.Generated()
	}
	if file != nil && file.Test && !cfg.Lint.Tests {
		return false
	}

	content, _ := req.Set.Snapshot.Read(f.File) // the rule has read it
	issue := golangci.Issue{Linter: f.Linter, Text: f.Message, Path: f.File, Line: f.Line, Source: content.Text}
	if f.Linter == "govet" || f.Linter == "staticcheck" {
		issue.Text = f.Rule + ": " + f.Message
	}
	if cfg.Lint.Excludes(issue) {
		return false
	}
	f.Severity = cfg.Lint.Severity(issue)
	return true
}

// configAt gives the config of any file that a finding can be in.
func (req Request) configAt(path string) *config.Config {
	home, depth := req.Set.Selected[0].Module, 0
	for _, p := range req.Set.Projects {
		for _, m := range p.Modules {
			if req.Configs[m.Config] != nil && len(m.Dir) > depth && source.Within(m.Dir, path) {
				home, depth = m, len(m.Dir)
			}
		}
	}
	return req.Configs[home.Config].For(source.Rel(home.Base, path))
}

// filesOfFinding gives the paths that a finding is about: all copies, for a clone.
func filesOfFinding(f finding.Finding) []string {
	paths := []string{f.File}
	for _, related := range f.Related {
		if f.Group != "" {
			paths = append(paths, related.File)
		}
	}
	return paths
}

// markWarnings marks the findings of the rules that `warn` lists for each of their files.
func (req Request) markWarnings(findings []finding.Finding) {
	for i, f := range findings {
		r, _ := rule.Lookup(f.Rule)
		fails := slices.ContainsFunc(filesOfFinding(f), func(path string) bool {
			warn := req.configAt(path).Warn
			warned := r.In(warn) || r.HasCheck(f.Check) && slices.Contains(warn, f.Check)
			return !warned
		})
		if !fails {
			findings[i].Severity, findings[i].Advisory = finding.Warning, !req.Strict
		}
	}
}
