package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
	"github.com/qualitygate/qualitygate/internal/sys/watch"
)

func watchFlag() cli.Flag {
	return &cli.BoolFlag{Name: "watch", Local: true, Usage: "run again after each change to a file, and show what is new and what was fixed"}
}

// A watcher runs a gate again and again.
type watcher struct {
	gate
	cmd     *cli.Command
	outputs []report.Output
	dir     string
	// paths are where to look, and written the files that each run writes.
	paths, written []string
	// known are the findings so far. last is nil before the first run has ended.
	known []finding.Finding
	last  *report.Report
}

// watch ends with an interruption, and gives the verdict of the last run.
func (g gate) watch(ctx context.Context, cmd *cli.Command, outputs []report.Output) error {
	for _, name := range []string{"fix", "diff", "shard", "tests-for"} {
		if cmd.IsSet(name) {
			return fmt.Errorf("--watch cannot be used with --%s", name)
		}
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}

	w := &watcher{gate: g, cmd: cmd, outputs: outputs, dir: dir, paths: []string{dir}, written: []string{pathFlag(cmd, "out", dir)}}
	if set, err := source.Locate(source.Request{Dir: dir}); err == nil { // or else the run says why
		w.paths = []string{set.Root, set.Config}
	}
	w.paths = append(w.paths, pathFlag(cmd, "config", dir), pathFlag(cmd, "golangci", dir))
	for _, o := range outputs {
		w.written = append(w.written, source.Abs(dir, o.File))
	}
	return w.loop(ctx)
}

func (w *watcher) loop(ctx context.Context) error {
	for before, repeated := w.look(), false; ; {
		if err := w.run(ctx); err != nil {
			return err
		}

		// What changed meanwhile may be the work of a test, which must not keep the runs going.
		after := w.look()
		changed := before.Changed(after)
		repeated = changed != nil && !repeated || slices.ContainsFunc(changed, func(path string) bool { return filepath.Ext(path) == ".go" })
		if before = after; !repeated {
			fmt.Fprintln(os.Stderr, report.StyleFor(os.Stderr).Faint("watching for changes; Ctrl-C ends"))
			if before = watch.Await(ctx, after, w.look); before == nil {
				return exitCode(w.last.ExitCode())
			}
			changed = after.Changed(before)
		}
		w.announce(changed)
	}
}

func (w *watcher) look() watch.State {
	state := watch.Look(w.paths...)
	for _, path := range w.written {
		delete(state, path)
	}
	return state
}

func (w *watcher) run(ctx context.Context) error {
	r, err := w.report(ctx, w.cmd)
	if err != nil {
		return err
	}

	if w.last == nil {
		w.known = r.Findings
	} else {
		w.known = r.ShowChanges(w.known)
	}
	w.last = r
	_ = conclude(r, w.outputs) // only the last verdict is the exit code
	return nil
}

func (w *watcher) announce(changed []string) {
	what := report.Inline(source.Rel(w.dir, changed[0]))
	if len(changed) > 1 {
		what += " and " + spelling.Count(len(changed)-1, "other file")
	}
	fmt.Fprintf(os.Stderr, "\n%s\n", report.StyleFor(os.Stderr).Bold("changed: "+what))
}
