// Package engine holds the pipeline that every front end goes through:
//
//	request -> config -> source -> gate -> findings -> directives -> baseline, --since -> redact -> report
//
// A front end fills in a Request and prints the report. It makes no decisions.
package engine

import (
	"context"

	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

// A Request says which code is meant, and what to do with it.
type Request struct {
	// Dir is the absolute working directory.
	Dir string
	// Patterns name packages as the go command does. None means "./...".
	Patterns []string
	// AllModules enters nested modules that are not in the workspace.
	AllModules bool
	// Config, if set, is read instead of the nearest config. It may be relative to Dir.
	Config string
	// Tags are comma-separated build tags.
	Tags    string
	NoCache bool
	// Overlay has unsaved text, by absolute path.
	Overlay map[string][]byte
	// Memory and Progress may be nil.
	Memory   *source.Memory
	Progress *progress.Line

	Task Task
}

// A Task is a gate, or a command that checks code in order to write files: Static,
// Coverage, Mutate, Contracts, Release, Baseline or Init.
type Task interface {
	name() string
	// run fills the job's report. Its error, like any problem, makes the exit code 2,
	// and what is in the report by then is still shown.
	run(ctx context.Context, j *job) error
}

// Run carries out a request. What went wrong is in the report.
func Run(ctx context.Context, req Request) *report.Report {
	j := newJob(req, req.Task.name())
	j.report.AddError(req.Task.run(ctx, j))
	return j.finish()
}
