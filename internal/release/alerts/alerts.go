// Package alerts reads a repository's open security alerts from GitHub, through
// the user's own gh and so with the user's own login.
package alerts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// An alert has the fields that are shown of each kind. The secret that secret
// scanning found is not among them, and so is never decoded.
type alert struct {
	Number int
	URL    string `json:"html_url"`

	Dependency struct {
		Package  struct{ Name string }
		Manifest string `json:"manifest_path"`
	}
	Advisory struct{ Summary, Severity string } `json:"security_advisory"`

	SecretType string   `json:"secret_type"`
	SecretName string   `json:"secret_type_display_name"`
	Detected   location `json:"first_location_detected"`

	Rule struct {
		ID, Description, Severity string
		Security                  string `json:"security_severity_level"`
	}
	Instance struct{ Location location } `json:"most_recent_instance"`
}

type location struct {
	Path string
	Line int `json:"start_line"`
}

func (a alert) describe(kind string) (location, string) {
	switch kind {
	case "dependabot":
		return location{Path: a.Dependency.Manifest}, fmt.Sprintf("%s, in %s: %s", a.Advisory.Severity, a.Dependency.Package.Name, a.Advisory.Summary)
	case "secret-scanning":
		return a.Detected, cmp.Or(a.SecretName, a.SecretType)
	}
	return a.Instance.Location, cmp.Or(a.Rule.Security, a.Rule.Severity) + ": " + cmp.Or(a.Rule.Description, a.Rule.ID)
}

// An Issue is an open issue or pull request.
type Issue struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	URL    string `json:"url"`
}

// Open is the check's field of the JSON report.
type Open struct {
	Issues       []Issue `json:"issues"`
	PullRequests []Issue `json:"pullRequests"`
}

var (
	// notSetUp matches GitHub's replies, each a 403 or 404, for a scanner that is off.
	notSetUp = regexp.MustCompile(`(?i)no analysis found|(?:is|are) (?:disabled|not enabled)|must be enabled`)
	// noRemote matches what gh says of a checkout that leads to no repository.
	noRemote = regexp.MustCompile(`git remotes|not a git repository`)
)

// Check lists the open alerts of the repository that holds t.
func Check(ctx context.Context, t *tree.Tree, opts release.Alerts) (release.Result, *Open, error) {
	var result release.Result
	if _, err := exec.LookPath("gh"); err != nil {
		return result, nil, errors.New("gh is not installed, or not in PATH: install GitHub's command line, and run `gh auth login`")
	}
	repo, err := locate(ctx, t.Root, opts.Repo)
	if err != nil {
		return result, nil, err
	}

	var errs []error
	var read []string
	for _, kind := range opts.Kinds {
		alerts, err := list[alert](ctx, repo, kind+"/alerts")
		for _, a := range alerts {
			at, about := a.describe(kind)
			place := finding.Place{File: filepath.Join(t.Root, "go.mod")}
			if filepath.IsLocal(at.Path) {
				place = finding.Place{File: t.Abs(at.Path), Line: at.Line}
			}
			result.Add(place, kind, fmt.Sprintf("%s alert #%d is open: %s", kind, a.Number, about), "fix or dismiss it: "+a.URL)
		}

		switch {
		case err == nil:
			read = append(read, kind)
		case notSetUp.MatchString(err.Error()):
			errs = append(errs, fmt.Errorf("%s is not set up, so it cannot be called clean: turn it on, or leave it out of release.alerts.kinds\n%w", kind, err))
		default:
			errs = append(errs, fmt.Errorf("cannot read the %s alerts: %w", kind, err))
		}
	}

	var open *Open
	if read != nil {
		result.Detail = strings.Join(read, ", ")
		open = listIssues(ctx, repo, &result)
	}
	return result, open, errors.Join(errs...)
}

func listIssues(ctx context.Context, repo repository, result *release.Result) *Open {
	// GitHub lists pull requests among the issues.
	all, err := list[struct {
		Number      int
		Title       string
		URL         string    `json:"html_url"`
		PullRequest *struct{} `json:"pull_request"`
	}](ctx, repo, "issues")
	if err != nil {
		result.Warnings = append(result.Warnings, "cannot list the open issues and pull requests: "+err.Error())
		return nil
	}

	open := &Open{Issues: []Issue{}, PullRequests: []Issue{}}
	for _, i := range all {
		if i.PullRequest == nil {
			open.Issues = append(open.Issues, Issue{i.Number, i.Title, i.URL})
		} else {
			open.PullRequests = append(open.PullRequests, Issue{i.Number, i.Title, i.URL})
		}
	}
	result.Notes = append(result.Notes, listing(open.Issues, "open issue"), listing(open.PullRequests, "open pull request"))
	return open
}

func listing(issues []Issue, noun string) string {
	lines := []string{spelling.Count(len(issues), noun)}
	for _, i := range issues {
		lines = append(lines, fmt.Sprintf("#%d %s", i.Number, report.Inline(i.Title)))
	}
	return strings.Join(lines, "\n")
}
