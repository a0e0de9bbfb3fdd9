// Package measure runs tests, or any command, against source that has probes in
// it. The source reaches the go command through an overlay, so the user's tree is
// never written.
package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// A Request says what to run.
type Request struct {
	// Flags are for go test. With Exec, they are for every go command.
	Flags scope.Flags
	// Exec is shell text to run instead of go test.
	Exec string
	// Shard, if its Count is set, picks a share of the packages to test.
	Shard record.Shard
	// Output gets what the tests print.
	Output   io.Writer
	Progress *progress.Line
}

// A Result is what a run has shown.
type Result struct {
	Data     *record.Data
	Warnings []string
}

// Run measures the scope. Tests that fail are noted in the data. Code that does
// not build is an error, which comes with the data if some tests have run.
func Run(ctx context.Context, s *scope.Scope, req Request) (Result, error) {
	var res Result
	var cover scope.Flags
	cover, req.Flags = req.Flags.Split(scope.CoverFlags...)
	req.Progress.Set("compiling")
	b, err := s.Build(ctx, req.Flags)
	if err != nil {
		return res, err
	}
	if !probe.Supported(b.Context.GOOS) {
		return res, fmt.Errorf("tests for %s cannot share memory with this program: use `go test -coverprofile` and --from", b.Context.GOOS)
	}
	if cover = append(cover, b.Cover...); cover != nil {
		res.Warnings = append(res.Warnings, fmt.Sprintf("left out %s, under which Go would drop the probes: --format coverprofile=FILE writes a profile",
			strings.Join(cover.Words(), " ")))
	}
	slot, err := takeSlot(s.Set.Root)
	if err != nil {
		return res, err
	}
	defer slot.release()
	o, err := newOverlay(s, b, slot.dir, slices.Concat(b.Goflags, req.Flags))
	if err != nil {
		return res, err
	}
	res.Warnings = append(res.Warnings, o.warnings...)

	r := runner{Request: req, scope: s, build: b, overlay: o}
	_, r.Flags = r.Flags.Split("overlay")
	run, runErr := r.run(ctx)
	data, loaded, err := o.collect()
	if err != nil || runErr != nil && !loaded {
		return res, errors.Join(runErr, err)
	}
	data.Runs, res.Data = []record.Run{run}, data
	if !loaded && req.Shard.Count == 0 {
		return res, r.noData()
	}
	return res, runErr
}

type runner struct {
	Request
	scope   *scope.Scope
	build   *scope.Build
	overlay *overlay
}

func (r runner) run(ctx context.Context) (run record.Run, err error) {
	run.Context = r.build.Context
	if r.Exec != "" {
		run.Failure, err = r.script(ctx)
	} else {
		run.Shard, run.Failure, err = r.test(ctx)
	}
	return run, err
}

// withOverlay gives an environment in which every go command below ours finds the overlay.
func (r runner) withOverlay(env []string, more ...scope.Flag) []string {
	// Go overlays nothing in the module cache, and without one takes every file to be
	// in it. Naming a file keeps the cache as unusable as it was.
	if r.build.ModCache == "" {
		env = append(env, "GOMODCACHE="+r.overlay.path)
	}
	_, flags := slices.Concat(r.build.Goflags, more).Split("overlay")
	return append(env, "GOFLAGS="+append(flags, scope.Flag{Words: []string{"-overlay=" + r.overlay.path}}).Goflags())
}

// once turns off the test cache: a cached result runs nothing, and hits nothing.
func (r runner) once() scope.Flags {
	if _, ok := slices.Concat(r.build.Goflags, r.Flags).Last("count"); ok {
		return r.Flags
	}
	return append(scope.ParseFlags([]string{"-count=1"}), r.Flags...)
}

func (r runner) script(ctx context.Context) (failure string, err error) {
	r.Progress.Set("running %s", r.Exec)
	out := r.lines(func(string) bool { return true })
	defer out.flush()
	cmd := shell.Command{Line: r.Exec, Dir: r.scope.Set.Dir, Env: r.withOverlay(os.Environ(), r.once()...), Stdout: out, Stderr: out}
	status, err := cmd.Run(ctx)
	if err != nil {
		return "", fmt.Errorf("--exec: %w", err)
	}
	if status != 0 {
		failure = fmt.Sprintf("the command exited with status %d", status)
	}
	return failure, nil
}

func (r runner) noData() error {
	if r.Exec != "" {
		return errors.New("no data: the command ran no program that it had built from these packages\nit must build with the go command, keep GOFLAGS, and pass neither -cover nor -overlay")
	}
	return errors.New("no data: no test has loaded any of these packages")
}
