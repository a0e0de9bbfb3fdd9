// Package alerts reads a repository's open security alerts from GitHub, through
// the user's own gh and so with the user's own login.
package alerts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/command"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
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

// An issue may be a pull request: GitHub lists them together.
type issue struct {
	Number      int
	Title       string
	URL         string    `json:"html_url"`
	PullRequest *struct{} `json:"pull_request"`
}

// notSetUp matches GitHub's replies, each a 403 or 404, for a scanner that is off.
var notSetUp = regexp.MustCompile(`(?i)no analysis found|(?:is|are) (?:disabled|not enabled)|must be enabled`)

// Check lists the open alerts of the repository that holds t.
func Check(ctx context.Context, t *tree.Tree, opts release.Alerts) (release.Result, error) {
	var result release.Result
	if _, err := exec.LookPath("gh"); err != nil {
		return result, errors.New("gh is not installed, or not in PATH: install GitHub's command line, and run `gh auth login`")
	}
	repo := "repos/" + cmp.Or(opts.Repo, "{owner}/{repo}")
	var errs []error
	var read []string
	for _, kind := range opts.Kinds {
		alerts, err := list[alert](ctx, t.Root, repo+"/"+kind+"/alerts")
		for _, a := range alerts {
			at, about := a.describe(kind)
			place := finding.Place{File: filepath.Join(t.Root, "go.mod")}
			if filepath.IsLocal(at.Path) {
				place = finding.Place{File: t.Abs(at.Path), Line: at.Line}
			}
			result.Add(place, kind, fmt.Sprintf("%s alert #%d is open: %s", kind, a.Number, about), "mend or dismiss it: "+a.URL)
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
	if read != nil {
		result.Detail = strings.Join(read, ", ")
		listIssues(ctx, t.Root, repo, &result)
	}
	return result, errors.Join(errs...)
}

func listIssues(ctx context.Context, dir, repo string, result *release.Result) {
	all, err := list[issue](ctx, dir, repo+"/issues")
	if err != nil {
		result.Warnings = append(result.Warnings, "cannot list the open issues and pull requests: "+err.Error())
		return
	}
	type entry struct {
		Number int    `json:"number"`
		Title  string `json:"title"`
		URL    string `json:"url"`
	}
	data := map[string][]entry{}
	for _, group := range []struct {
		key, noun string
		pulls     bool
	}{{"issues", "open issue", false}, {"pullRequests", "open pull request", true}} {
		entries, lines := []entry{}, ""
		for _, i := range all {
			if (i.PullRequest != nil) == group.pulls {
				entries, lines = append(entries, entry{i.Number, i.Title, i.URL}), lines+fmt.Sprintf("\n#%d %s", i.Number, report.Inline(i.Title))
			}
		}
		data[group.key], result.Notes = entries, append(result.Notes, spelling.Count(len(entries), group.noun)+lines)
	}
	result.Data = data
}

// list gives the open items of every page, or of those before an error.
func list[T any](ctx context.Context, dir, endpoint string) ([]T, error) {
	out, err := command.Output(ctx, shell.Command{
		Args: []string{"gh", "api", "--paginate", endpoint + "?state=open&per_page=100"},
		Dir:  dir,
		// Colour would spoil the JSON, and a trace would copy secrets to stderr.
		Env: append(os.Environ(), "GH_DEBUG=0", "DEBUG=", "GH_FORCE_TTY=", "CLICOLOR_FORCE=0", "GH_NO_UPDATE_NOTIFIER=1"),
	})
	pages, undecoded := command.Decode[[]T](out)
	if err == nil && (undecoded != nil || pages == nil || pages[0] == nil) {
		err = errors.New("the reply is not a JSON list")
	}
	return slices.Concat(pages...), err
}
