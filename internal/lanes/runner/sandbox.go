package runner

import (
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
func (r *laneRun) inSandbox(ctx context.Context) (_ record.State, err error) {
	box, err := sandbox.New(ctx, sandbox.Options{Keep: r.lane.Keep})
	if err != nil {
		return "", err
	}
	if r.plan.Request.KeepTemp {
		box.Retain()
		r.record.Sandbox = box.Dir
	}
	defer func() { err = errors.Join(err, box.Remove()) }()
	defer scratch.Reap(sandboxVariable + "=" + box.Dir)()

	r.dir, r.results = box.Dir, filepath.Join(r.Results, r.lane.Name)
	defer removeIfEmpty(r.results)
	if r.lane.Row != nil {
		r.results = filepath.Join(r.results, record.Slug(strings.Join(r.lane.Row, " ")))
		defer removeIfEmpty(r.results)
	}
	env, err := r.prepare(box)
	if err != nil {
		return "", fmt.Errorf("cannot prepare the sandbox and the results: %w", err)
	}
	if r.env, err = r.lane.Env.Over(append(env, r.lane.Row...)); err != nil {
		return "", err
	}
	if r.plan.Request.FailOnSkipped {
		r.pinGoFlags(ctx)
	}
	if err := r.seed(ctx, box); err != nil {
		return "", err
	}

	return r.work(ctx), nil
}

func removeIfEmpty(dir string) { _ = syscall.Rmdir(dir) }

// prepare makes the lane's directories, and gives the variables that lead to them.
func (r *laneRun) prepare(box *sandbox.Sandbox) ([]string, error) {
	bin, err := linkSelf(box)
	if err != nil {
		return nil, err
	}
	env := append(slices.Clip(box.Env),
		"PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), r.plan.Inside(r.lane),
		"QUALITYGATE_RUN_ID="+r.Run.ID, "QUALITYGATE_LANE="+r.lane.Name, "QUALITYGATE_CONTEXT="+r.lane.Seed,
		sandboxVariable+"="+box.Dir, "QUALITYGATE_RESULTS="+r.results)

	dirs := []string{r.results}
	for _, name := range r.lane.Dirs {
		dir := filepath.Join(box.Dir, "dirs", name)
		env, dirs = append(env, name+"="+dir), append(dirs, dir)
	}
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
	}
	return env, nil
}

// linkSelf gives a directory in which `qualitygate` is this binary.
func linkSelf(box *sandbox.Sandbox) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" { // which lets few make a link
		return filepath.Dir(self), nil
	}

	bin := filepath.Join(box.Dir, "bin")
	if err := os.Mkdir(bin, 0o700); err != nil {
		return "", err
	}
	return bin, os.Symlink(self, filepath.Join(bin, "qualitygate"))
}

// pinGoFlags puts what `go env -w` has set into GOFLAGS, so that a flag can be added.
func (r *laneRun) pinGoFlags(ctx context.Context) {
	var flags strings.Builder
	ask := shell.Command{Args: []string{"go", "env", "GOFLAGS"}, Dir: r.plan.Root, Env: r.env, Stdout: &flags}
	_, _ = ask.Run(ctx) // without a go command there are none
	r.env = append(r.env, "GOFLAGS="+strings.TrimSpace(flags.String()))
}
