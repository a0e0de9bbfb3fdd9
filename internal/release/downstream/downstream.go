// Package downstream builds and tests the modules that depend on this one
// against its work tree.
package downstream

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/command"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Request says what is to be released, and whose tests are run against it.
type Request struct {
	release.Downstream
	// Released are the modules whose work trees stand in for their versions.
	Released []*source.Module
	// Base is where directories in Modules lead from, and where Discover runs.
	Base string
	// Version is the one to be tagged, or "".
	Version  string
	KeepTemp bool
	Progress *progress.Line
}

// The outcomes for a dependent.
const (
	passed         = "passed"
	broken         = "broken"
	alreadyFailing = "already failing"
	notRun         = "could not run"
)

// An Outcome is one dependent's entry in the JSON report.
type Outcome struct {
	Module string `json:"module"`
	Status string `json:"status"`
	// Dir is its temporary project, if that was kept.
	Dir string `json:"dir,omitempty"`
}

// Dependents gives those that are listed and then those that are discovered, up
// to the limit, and how many that leaves out.
func Dependents(ctx context.Context, req Request) (chosen []release.Dependent, left int, err error) {
	discovered, err := discover(ctx, req)
	if err != nil {
		return nil, 0, fmt.Errorf("discovery failed: %w", err)
	}

	var invalid []error
	seen := map[release.Dependent]bool{}
	for _, d := range slices.Concat(req.Modules, discovered) {
		if !seen[d] {
			seen[d] = true
			chosen, invalid = append(chosen, d), append(invalid, d.Validate())
		}
	}
	if err := errors.Join(invalid...); err != nil {
		return nil, 0, err
	}

	switch {
	case chosen == nil:
		return nil, 0, errors.New("there is no dependent to test: name one with --package or in release.downstream.modules, or set release.downstream.discover")
	case req.Limit > 0 && len(chosen) > req.Limit:
		return chosen[:req.Limit], len(chosen) - req.Limit, nil
	}
	return chosen, 0, nil
}

func discover(ctx context.Context, req Request) ([]release.Dependent, error) {
	if req.Discover == "" {
		return nil, nil
	}
	env := append(os.Environ(), "QUALITYGATE_MODULE="+req.Released[0].Path)
	out, err := command.Output(ctx, strings.TrimSpace(req.Discover), shell.Command{Line: req.Discover, Dir: req.Base, Env: env})
	if err != nil {
		return nil, err
	}

	var found []release.Dependent
	for line := range strings.Lines(bom.Trim(string(out))) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			found = append(found, release.Dependent(line))
		}
	}
	return found, nil
}

// Check tests each dependent, one at a time.
func Check(ctx context.Context, req Request) (release.Result, []Outcome, error) {
	var result release.Result
	dependents, left, err := Dependents(ctx, req)
	if err != nil {
		return result, nil, err
	}

	var outcomes []Outcome
	var errs []error
	for i, d := range dependents {
		req.Progress.Set("downstream: %s (%d of %d)", d, i+1, len(dependents))
		t := &trial{Request: req, dependent: d, Outcome: Outcome{Module: string(d), Status: notRun}, result: &result, packages: []string{"./..."}}
		if err := t.run(ctx); err != nil {
			errs = append(errs, fmt.Errorf("%s: %s", d, err.Error()))
		}
		outcomes = append(outcomes, t.Outcome)
		result.Notes = append(result.Notes, strings.TrimSuffix(fmt.Sprintf("%s: %s, kept in %s", t.Module, t.Status, t.Dir), ", kept in "))
	}

	result.Detail = spelling.Count(len(dependents), "dependent")
	if failing := slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return o.Status != alreadyFailing }); len(failing) > 0 {
		result.Detail += fmt.Sprintf(" (%d %s)", len(failing), alreadyFailing)
	}
	if left > 0 {
		result.Detail += fmt.Sprintf(", and %d over the limit", left)
	}
	return result, outcomes, errors.Join(errs...)
}

// A trial is the test of one dependent.
type trial struct {
	Request
	Outcome
	dependent release.Dependent
	result    *release.Result
	temp      string
	// packages are those whose tests are to be run, other than the skipped ones.
	packages, skipped []string
}

func (t *trial) run(ctx context.Context) error {
	temp, err := scratch.New()
	if err != nil {
		return err
	}
	defer temp.Close()

	t.temp = temp.Path
	if t.KeepTemp {
		temp.Keep()
		t.Dir = t.temp
	}

	origin, err := t.fetch(ctx)
	if err != nil {
		return err
	}
	t.Status, err = t.status(ctx, origin)
	return err
}

// status gives the dependent's status. A test that always crashes hides those
// after it, so they are run again without it.
func (t *trial) status(ctx context.Context, origin origin) (string, error) {
	workTrees := map[string]string{}
	for _, m := range t.Released {
		workTrees[m.Path] = m.Dir
	}
	for status := passed; ; {
		now, err := t.test(ctx, origin, "now", workTrees)
		if err != nil {
			return notRun, err
		}
		if len(now) == 0 {
			return status, nil
		}

		status, err = t.compare(ctx, origin, now)
		if err != nil {
			return notRun, err
		}
		if status == broken || !t.narrow(now) {
			return status, nil
		}
	}
}

// compare reports the failures that the last release does not have.
func (t *trial) compare(ctx context.Context, origin origin, now []gotest.Failure) (status string, err error) {
	baseline, dirs, err := t.lastRelease(ctx)
	if err != nil {
		return "", err
	}

	before, err := t.test(ctx, origin, "before", dirs)
	switch {
	case err != nil && len(dirs) > 0:
		return "", fmt.Errorf("it fails, and could not be tried with %s: %w", baseline, err)
	case err != nil:
		baseline = "there is no release to compare with"
	default:
		baseline = "not with " + baseline
	}

	fresh := slices.DeleteFunc(slices.Clone(now), func(f gotest.Failure) bool {
		return slices.ContainsFunc(before, func(earlier gotest.Failure) bool { return explains(earlier, f) })
	})
	if len(fresh) == 0 {
		t.result.Warnings = append(t.result.Warnings, fmt.Sprintf("%s fails with %s too, so it says little about this release: %s",
			t.Module, strings.TrimPrefix(baseline, "not with "), headline(now[0])))
		return alreadyFailing, nil
	}

	m := t.Released[0]
	at := finding.Place{File: filepath.Join(m.Dir, "go.mod"), Line: m.File.Module.Syntax.Start.Line}
	message := fmt.Sprintf("%s fails with the work tree, and %s: %s", t.Module, baseline, headline(fresh[0]))
	if len(fresh) > 1 {
		message += fmt.Sprintf(" (and %d more)", len(fresh)-1)
	}

	t.result.Add(at, broken, message, "restore what it relies on, or make this a major release; --keep-temp leaves its project to look into")
	for _, f := range fresh {
		t.result.Notes = append(t.result.Notes, subject(f)+"\n"+f.Output)
	}
	return broken, nil
}
