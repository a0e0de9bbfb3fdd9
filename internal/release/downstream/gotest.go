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

	"golang.org/x/mod/module"

	"github.com/qualitygate/qualitygate/internal/release/command"
	"github.com/qualitygate/qualitygate/internal/sandbox"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A failure is a test that failed or, without one, a package that did.
type failure struct {
	pkg, test string
	unbuilt   bool
	output    string
}

// explainedBy reports whether an earlier failure is the same, or kept f from showing.
func (f failure) explainedBy(earlier failure) bool {
	return earlier.pkg == "" || earlier.pkg == f.pkg && (earlier.unbuilt || !f.unbuilt && (earlier.test == "" || earlier.test == f.test))
}

func (f failure) subject() string {
	switch {
	case f.unbuilt:
		return cmp.Or(f.pkg, "it") + " does not build"
	case f.test == "":
		return "the tests of " + f.pkg + " fail"
	}
	return f.test + " of " + f.pkg + " fails"
}

// headline adds the first line that is not the go command's own framing.
func (f failure) headline() string {
	for line := range strings.Lines(f.output) {
		if line = strings.TrimSpace(line); strings.IndexAny(line+"#", "#=-") != 0 && !strings.HasPrefix(line, "FAIL") {
			return f.subject() + ": " + line
		}
	}
	return f.subject()
}

// test builds and tests a fresh copy of the dependent against the modules in dirs.
func (t *trial) test(ctx context.Context, o origin, name string, dirs map[string]string) ([]failure, error) {
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, t.Timeout, fmt.Errorf("it took longer than %v: raise release.downstream.timeout", t.Timeout))
		defer cancel()
	}
	dir := filepath.Join(t.temp, name)
	if err := o.copyTo(dir, dirs); err != nil {
		return nil, err
	}
	if err := t.download(ctx, dir); err != nil {
		return nil, err
	}
	box, err := sandbox.New(ctx, sandbox.Options{})
	if err != nil {
		return nil, err
	}
	defer box.Remove()
	out, err := command.Go(ctx, dir, box.Env, "test", "-mod=mod", "-buildvcs=false", "-count=1", "-vet=off", "-timeout=0", "-json", "./...")
	failed, ok := errors.AsType[*command.Failure](err)
	if !ok {
		return nil, err
	}
	if failures := readFailures(out); len(failures) > 0 {
		return failures, nil
	}
	return []failure{{unbuilt: true, output: failed.Stderr}}, nil
}

// download fetches what the tests need, with the user's own credentials, so that
// a missing network is not taken for a failure. It also makes sure that the tests
// are about us.
func (t *trial) download(ctx context.Context, dir string) error {
	if _, err := command.Go(ctx, dir, os.Environ(), "mod", "download"); err != nil {
		return err
	}
	out, err := command.Go(ctx, dir, os.Environ(), "list", "-mod=mod", "-e", "-deps", "-test", "-f", "{{if .DepOnly}}{{.ImportPath}}/{{end}}", "./...")
	if err == nil && !slices.ContainsFunc(t.Released, func(m *source.Module) bool { return imports(string(out), m.Path) }) {
		return fmt.Errorf("it imports no package of %s", t.Released[0].Path)
	}
	return err
}

// imports reports whether a list of packages has one of the module, and not
// just of a later major version.
func imports(packages, modulePath string) bool {
	return slices.ContainsFunc(strings.Fields(packages), func(pkg string) bool {
		rest, ok := strings.CutPrefix(pkg, modulePath+"/")
		first, _, _ := strings.Cut(rest, "/")
		_, major, _ := module.SplitPathVersion(modulePath + "/" + first)
		return ok && major == ""
	})
}

// An event is a line of `go test -json`.
type event struct{ Action, Package, ImportPath, Test, Output, FailedBuild string }

func readFailures(stream []byte) []failure {
	events, _ := command.Decode[event](stream) // what is cut short still failed
	output := map[[2]string][]string{}
	var failures []failure
	for _, e := range events {
		key := [2]string{cmp.Or(e.FailedBuild, e.Package, e.ImportPath), e.Test}
		output[key] = append(output[key], e.Output)
		// A parent fails with its subtest, and a package with its test.
		if e.Action == "fail" && !slices.ContainsFunc(failures, func(f failure) bool {
			return f.pkg == e.Package && (e.Test == "" || strings.HasPrefix(f.test, e.Test+"/"))
		}) {
			failures = append(failures, failure{e.Package, e.Test, e.FailedBuild != "", strings.Join(output[key], "")})
		}
	}
	slices.SortFunc(failures, func(a, b failure) int { return cmp.Or(cmp.Compare(a.pkg, b.pkg), cmp.Compare(a.test, b.test)) })
	return failures
}
