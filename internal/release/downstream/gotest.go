package downstream

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/release/command"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// test builds and tests a fresh copy of the dependent against the modules in dirs.
func (t *trial) test(ctx context.Context, o origin, name string, dirs map[string]string) ([]gotest.Failure, error) {
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, t.Timeout, fmt.Errorf("it took longer than %v: raise release.downstream.timeout", t.Timeout))
		defer cancel()
	}
	box, err := sandbox.New(ctx, sandbox.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { _ = box.Remove() }() // what a dependent's tests leave in it changes no verdict
	dir := filepath.Join(t.temp, name)
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if err := o.copyTo(dir, t.Released, dirs); err != nil {
		return nil, err
	}
	if err := t.download(ctx, dir); err != nil {
		return nil, err
	}

	args := []string{"go", "test", "-mod=mod", "-buildvcs=false", "-count=1", "-vet=off", "-timeout=0", "-json", "-skip=" + gotest.Pattern(t.skipped)}
	out, err := command.Output(ctx, "go test", shell.Command{Args: append(args, t.packages...), Dir: dir, Env: append(box.Env, "GOWORK=off")})
	if errors.Is(err, command.ErrExited) {
		// If no package failed, the go command itself did, which says nothing about us.
		if failures := gotest.Parse(out).Failures(); len(failures) > 0 {
			return failures, nil
		}
	}
	return nil, err
}

// narrow chooses the tests that a crash kept from running, and reports whether
// there may be any.
func (t *trial) narrow(failures []gotest.Failure) bool {
	known := slices.Clone(t.skipped)
	t.packages = nil
	for _, f := range failures {
		if name, _, _ := strings.Cut(f.Test, "/"); f.Crashed && name != "" && !slices.Contains(known, name) {
			t.packages, t.skipped = append(t.packages, f.Package), append(t.skipped, name)
		}
	}
	return t.packages != nil
}

// An imported is a package that the dependent or its tests need, as `go list` has it.
type imported struct {
	ImportPath, Dir string
	DepOnly         bool
	Module          struct{ Path string }
	Error           struct{ Err string }
}

// of reports whether m has the package or, since it is nowhere, should have.
func (p imported) of(m *source.Module) bool {
	return p.Module.Path == m.Path || p.Dir == "" && strings.HasPrefix(p.ImportPath+"/", m.Path+"/")
}

// download fetches what the tests need, with the user's own credentials, so that
// a missing network is not taken for a failure. It also makes sure that the tests
// are about us.
func (t *trial) download(ctx context.Context, dir string) error {
	goCommand := gocmd.Module(dir)
	if _, err := goCommand.Output(ctx, "mod", "download"); err != nil {
		return err
	}
	packages, err := gocmd.List[imported](ctx, goCommand, "-mod=mod", "-e", "-deps", "-test", "-json=ImportPath,Dir,DepOnly,Module,Error", "./...")
	if err != nil {
		return err
	}

	importsUs := false
	for _, p := range packages {
		switch {
		case !p.DepOnly:
		case slices.ContainsFunc(t.Released, p.of):
			importsUs = true
		case p.Dir == "":
			return fmt.Errorf("cannot get %s: %s", p.ImportPath, p.Error.Err)
		}
	}
	if !importsUs {
		return fmt.Errorf("it imports no package of %s", t.Released[0].Path)
	}
	return nil
}
