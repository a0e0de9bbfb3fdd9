package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// sandboxVariable also tells the processes of a lane from all others.
const sandboxVariable = "QUALITYGATE_SANDBOX"

// inSandbox does the lane's work in a sandbox of its own.
func (r *laneRun) inSandbox(ctx context.Context, work func(context.Context) record.State) (state record.State) {
	blocked := func(err error) {
		if err != nil {
			state, r.record.Reasons = record.Blocked, append(r.record.Reasons, err.Error())
		}
	}
	defer func() {
		if state == record.Blocked && ctx.Err() != nil {
			state, r.record.Reasons = record.Stopped, nil
		}
	}()
	box, err := sandbox.New(ctx, sandbox.Options{Keep: r.lane.Keep})
	if err != nil {
		blocked(err)
		return state
	}
	if r.plan.Request.KeepTemp {
		box.Retain()
		r.record.Sandbox = box.Dir
	}
	defer func() { blocked(box.Remove()) }()
	defer scratch.Reap(sandboxVariable + "=" + box.Dir)()
	r.dir, r.results = box.Dir, filepath.Join(r.Results, r.lane.Name)
	defer syscall.Rmdir(r.results) //nolint:errcheck // it goes only if it is an empty directory
	if err := r.furnish(ctx, box); err != nil {
		blocked(err)
		return state
	}
	return work(ctx)
}

func (r *laneRun) furnish(ctx context.Context, box *sandbox.Sandbox) error {
	self, err := os.Executable()
	bin := filepath.Dir(self) // Windows lets few make a link
	if runtime.GOOS != "windows" {
		bin = filepath.Join(box.Dir, "bin")
		err = errors.Join(err, os.Mkdir(bin, 0o700), os.Symlink(self, filepath.Join(bin, "qualitygate")))
	}
	env := append(slices.Clip(box.Env),
		"PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), r.plan.Inside(r.lane),
		"QUALITYGATE_RUN_ID="+r.Run.ID, "QUALITYGATE_LANE="+r.lane.Name, "QUALITYGATE_CONTEXT="+r.lane.Seed,
		sandboxVariable+"="+box.Dir, "QUALITYGATE_RESULTS="+r.results)
	for _, name := range r.lane.Dirs {
		dir := filepath.Join(box.Dir, "dirs", name)
		env, err = append(env, name+"="+dir), errors.Join(err, os.MkdirAll(dir, 0o700))
	}
	root, unopened := os.OpenRoot(box.Dir)
	if err := cmp.Or(err, unopened, os.MkdirAll(r.results, 0o777)); err != nil {
		return fmt.Errorf("cannot prepare the sandbox and the results: %w", err)
	}
	defer root.Close()
	if r.env, err = r.lane.Env.Over(env); err != nil {
		return err
	}
	if r.plan.Request.FailOnSkipped {
		r.pinGoFlags(ctx)
	}
	return r.seed(root, filepath.Base(box.Home))
}

// pinGoFlags puts what `go env -w` has set into GOFLAGS, so that a flag can be added.
func (r *laneRun) pinGoFlags(ctx context.Context) {
	var flags strings.Builder
	ask := shell.Command{Args: []string{"go", "env", "GOFLAGS"}, Dir: r.plan.Root, Env: r.env, Stdout: &flags}
	_, _ = ask.Run(ctx) // without a go command there are none
	r.env = append(r.env, "GOFLAGS="+strings.TrimSpace(flags.String()))
}
