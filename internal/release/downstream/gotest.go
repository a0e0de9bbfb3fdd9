package downstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/release/command"
	"github.com/qualitygate/qualitygate/internal/sandbox"
	"github.com/qualitygate/qualitygate/internal/source"
)

// test builds and tests a fresh copy of the dependent against the modules in dirs.
func (t *trial) test(ctx context.Context, o origin, name string, dirs map[string]string) ([]failure, error) {
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, t.Timeout, fmt.Errorf("it took longer than %v: raise release.downstream.timeout", t.Timeout))
		defer cancel()
	}
	box, err := sandbox.New(ctx, sandbox.Options{})
	if err != nil {
		return nil, err
	}
	defer box.Remove()
	dir := filepath.Join(t.temp, name)
	if err := o.copyTo(dir, t.Released, dirs); err != nil {
		return nil, err
	}
	if err := t.download(ctx, dir); err != nil {
		return nil, err
	}
	out, err := command.Go(ctx, dir, box.Env, "test", "-mod=mod", "-buildvcs=false", "-count=1", "-vet=off", "-timeout=0", "-json", "./...")
	if _, failed := errors.AsType[*command.Failure](err); failed {
		// If no package failed, the go command itself did, which says nothing about us.
		if failures := readFailures(out); len(failures) > 0 {
			return failures, nil
		}
	}
	return nil, err
}

// importedModule makes `go list` name a dependency's module, or the package if no module has it.
const importedModule = "{{if .DepOnly}}{{with .Module}}module {{.Path}}{{else}}{{if .Error}}missing {{.ImportPath}}/{{end}}{{end}}{{end}}"

// download fetches what the tests need, with the user's own credentials, so that
// a missing network is not taken for a failure. It also makes sure that the tests
// are about us.
func (t *trial) download(ctx context.Context, dir string) error {
	if _, err := command.Go(ctx, dir, os.Environ(), "mod", "download"); err != nil {
		return err
	}
	out, err := command.Go(ctx, dir, os.Environ(), "list", "-mod=mod", "-e", "-deps", "-test", "-f", importedModule, "./...")
	imported := func(m *source.Module) bool {
		return strings.Contains(string(out), "module "+m.Path+"\n") || strings.Contains(string(out), "missing "+m.Path+"/")
	}
	if !slices.ContainsFunc(t.Released, imported) {
		return cmp.Or(err, fmt.Errorf("it imports no package of %s", t.Released[0].Path))
	}
	return err
}
