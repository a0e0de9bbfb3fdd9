package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/scratch"
	"github.com/qualitygate/qualitygate/internal/sandbox"
	"github.com/qualitygate/qualitygate/internal/shell"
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
		r.record.Sandbox = box.Dir
	} else {
		defer scratch.Watch(box.Dir)()
		defer func() { blocked(box.Remove()) }()
	}
	defer scratch.Reap(sandboxVariable + "=" + box.Dir)()
	r.dir, r.results = box.Dir, filepath.Join(r.Results, r.lane.Name)
	defer os.Remove(r.results) // if it is empty
	if err := r.furnish(ctx, box); err != nil {
		blocked(err)
		return state
	}
	return work(ctx)
}

func (r *laneRun) furnish(ctx context.Context, box *sandbox.Sandbox) error {
	self, err := os.Executable()
	bin := filepath.Join(box.Dir, "bin")
	err = errors.Join(err, os.Mkdir(bin, 0o700), os.MkdirAll(r.results, 0o777))
	if os.Symlink(self, filepath.Join(bin, "qualitygate")) != nil || runtime.GOOS == "windows" {
		bin = filepath.Dir(self) // Windows lets few make a link, and runs only an .exe
	}
	env := append(slices.Clip(box.Env),
		"PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), r.plan.Inside(r.lane),
		"QUALITYGATE_RUN_ID="+r.Run.ID, "QUALITYGATE_LANE="+r.lane.Name, "QUALITYGATE_CONTEXT="+r.lane.Seed,
		sandboxVariable+"="+box.Dir, "QUALITYGATE_RESULTS="+r.results)
	for _, name := range r.lane.Dirs {
		dir := filepath.Join(box.Dir, "dirs", name)
		env, err = append(env, name+"="+dir), errors.Join(err, os.MkdirAll(dir, 0o700))
	}
	if err != nil {
		return fmt.Errorf("cannot make a sandbox: %w", err)
	}
	if r.env, err = r.lane.Env.Over(env); err != nil {
		return err
	}
	if r.plan.Request.FailOnSkipped {
		r.showSkips(ctx)
	}
	return r.seed(box)
}

// showSkips has go test name the tests that it skips. Unlike -v, the flag means
// nothing to go's other commands.
func (r *laneRun) showSkips(ctx context.Context) {
	var flags strings.Builder
	ask := shell.Command{Args: []string{"go", "env", "GOFLAGS"}, Dir: r.plan.Root, Env: r.env, Stdout: &flags}
	_, _ = ask.Run(ctx) // without a go command there are none
	r.env = append(r.env, "GOFLAGS="+strings.TrimSpace("-test.v=true "+flags.String()))
}

// seed copies the files of the lane's context. It goes through a root, so that
// it cannot write through a kept path into the real home.
func (r *laneRun) seed(box *sandbox.Sandbox) error {
	root, err := os.OpenRoot(box.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	copies := r.lane.Contexts[r.lane.Seed]
	for _, place := range slices.Sorted(maps.Keys(copies)) {
		to := filepath.Join("dirs", place[1:])
		if place[0] == '~' {
			to = filepath.Join(filepath.Base(box.Home), place[1:])
		}
		from := r.plan.Path(copies[place])
		if rest, ok := strings.CutPrefix(copies[place], "~/"); ok {
			home, _ := os.UserHomeDir() // without one, the file is not found
			from = filepath.Join(home, rest)
		}
		if err := copyInto(root, to, from); err != nil {
			return fmt.Errorf("context %s: cannot copy %s to %s: %w", r.lane.Seed, copies[place], place, err)
		}
	}
	return nil
}

// copyInto copies what links lead to, since a step could write through a link.
func copyInto(root *os.Root, to, from string) error {
	info, err := os.Stat(from)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return copyFile(root, to, from, info.Mode().Perm()|0o600)
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a directory", from)
	case from == root.Name():
		return errors.New("it holds the sandbox itself")
	}
	entries, err := os.ReadDir(from)
	err = errors.Join(err, root.MkdirAll(to, 0o700))
	for i := 0; err == nil && i < len(entries); i++ {
		err = copyInto(root, filepath.Join(to, entries[i].Name()), filepath.Join(from, entries[i].Name()))
	}
	return err
}

func copyFile(root *os.Root, to, from string, mode os.FileMode) error {
	if err := root.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := root.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// missing says what the lane needs and does not have. Probes run only if they
// have their programs and variables, and none runs after one has refused.
func (r *laneRun) missing(ctx context.Context) (reasons []string) {
	env := expand.ListEnviron(r.env...)
	for _, program := range r.lane.Needs.Programs {
		if _, err := interp.LookPathDir(r.plan.Root, env, program); err != nil {
			reasons = append(reasons, fmt.Sprintf("it needs the program %s, which is not in PATH", program))
		}
	}
	for _, name := range r.lane.Needs.Variables {
		if env.Get(name).String() == "" {
			reasons = append(reasons, fmt.Sprintf("it needs the variable %s, which is not set", name))
		}
	}
	for i := 0; reasons == nil && i < len(r.lane.Needs.Probes); i++ {
		if s := r.aside(ctx, "probe", r.lane.Needs.Probes[i]); s.State != record.Passed {
			reasons = []string{strings.TrimSpace(fmt.Sprintf("the probe %q failed: %s\n%s", s.Name, strings.Join(s.Reasons, "; "), s.Output))}
		}
	}
	return reasons
}
