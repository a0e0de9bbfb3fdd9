package engine

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/engine/initconfig"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
)

const ciSteps = `
Commit these files, and run the gate in CI. Its second run keeps a branch from
adding to the baseline. On GitHub Actions, with your copy of qualitygate:

      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: OWNER/qualitygate@COMMIT
      - if: github.base_ref
        run: qualitygate --since "origin/$GITHUB_BASE_REF"%s

Elsewhere:

  qualitygate ./...
  qualitygate --since origin/main ./...%s`

const (
	coverageStep = `
      - uses: OWNER/qualitygate@COMMIT
        with:
          command: coverage
          args: ${{ github.base_ref && format('--since origin/{0}', github.base_ref) || '' }}`
	coverageCommands = `
  qualitygate coverage
  qualitygate coverage --since origin/main --format markdown=coverage.md`
)

// Init writes a project's first config and baseline.
type Init struct {
	// Coverage also records what the tests miss.
	Coverage bool
	// Output gets what those tests print.
	Output io.Writer
	// Golangci is golangci-lint's config, in place of the one that would be found.
	Golangci *string
}

func (Init) name() string { return "init" }

func (t Init) run(ctx context.Context, j *job) error {
	if len(j.Patterns) > 0 {
		return errors.New("init takes no packages: it is for the whole project")
	}
	if err := t.writeConfig(ctx, j); err != nil {
		return err
	}
	record := Baseline{Coverage: t.Coverage, Data: CoverageData{Output: t.Output}}
	req, files, err := record.open(j)
	if err != nil {
		return err
	}
	for _, f := range files {
		if f.Exists {
			j.say("kept %s; `qualitygate baseline` records it anew", j.shown(f.Path))
		}
	}
	if slices.ContainsFunc(files, func(f *baseline.File) bool { return !f.Exists }) {
		record.write(ctx, j, req, files, func(ctx context.Context, f *baseline.File, today survey) error {
			if f.Exists {
				return nil
			}
			return j.record(ctx, f, today)
		})
	}
	switch {
	case len(j.report.Problems) > 0:
	case t.Coverage:
		j.say(ciSteps, coverageStep, coverageCommands)
	default:
		j.say(ciSteps, "", "")
	}
	return nil
}

// writeConfig also moves the job to the project's root.
func (t Init) writeConfig(ctx context.Context, j *job) error {
	linters, err := j.golangciPath(t.Golangci)
	if err != nil {
		return err
	}
	if err := j.locate(); err != nil {
		return err
	}
	if j.report.Dir != j.set.Root {
		j.say("in %s:", report.Inline(j.set.Root))
	}
	j.report.Dir = j.set.Root
	set, err := source.Open(j.sourceRequest(nil))
	if err != nil {
		return err
	}
	if set.Config != "" {
		j.say("kept %s", j.shown(set.Config))
		return nil
	}
	text, notes, err := initconfig.Config(ctx, initconfig.Request{Set: set, Golangci: linters, Tags: source.Tags(j.Tags)})
	if err != nil {
		return errors.Join(err, errors.New("fix that file, or write a "+source.ConfigName+" yourself, which may be empty"))
	}
	if err := context.Cause(ctx); err != nil { // some targets may not have been tried
		return err
	}
	if err := atomicfile.Write(filepath.Join(set.Root, source.ConfigName), text); err != nil {
		return err
	}
	j.report.Notes = slices.Concat(j.report.Notes, []string{"wrote " + source.ConfigName}, notes)
	return nil
}
