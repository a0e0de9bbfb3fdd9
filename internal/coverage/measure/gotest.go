package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// test runs go test in each project, and notes in run what failed.
func (r *runner) test(ctx context.Context, run *record.Run) error {
	var packages []*source.Package
	packages, run.Shard = share(r.scope.Set.Selected, r.Shard, r.Seconds)
	packages = slices.DeleteFunc(packages, func(pkg *source.Package) bool { return !r.build.Listed[pkg] })

	// Projects do not depend on each other, so each is tested whatever became of the last.
	var errs []error
	for _, p := range r.scope.Set.Projects {
		suites := suitesOf(packages, p)
		results, err := r.testProject(ctx, p, suites)
		errs = append(errs, err)
		run.FailedTests = append(run.FailedTests, r.explain(ctx, p, failuresOf(results))...)
		r.collect(run, suites)
	}
	slices.Sort(r.result.Ran)
	slices.Sort(r.result.Reused)

	if failed := packagesOf(run.FailedTests); failed != nil {
		run.Failure = fmt.Sprintf("tests failed in %s: %s", spelling.Count(len(failed), "package"), strings.Join(failed, ", "))
	}
	return errors.Join(errs...)
}

// testProject gives each suite its outcome, from the cache or from a run. Its error
// may come with the results of the packages that did build.
func (r *runner) testProject(ctx context.Context, p *source.Project, suites []*suite) (results, error) {
	tree, err := r.recall(ctx, p, suites)
	if err != nil {
		return nil, err
	}
	due := slices.DeleteFunc(slices.Clone(suites), func(s *suite) bool { return s.reused && !s.rebuild })
	if len(due) == 0 {
		remember(tree, suites)
		return nil, nil
	}

	flags, err := r.plan(due, tree != nil)
	if err != nil {
		return nil, err
	}
	done, status, err := r.runSuites(ctx, p, due, flags)
	if err != nil {
		return nil, err
	}
	if err := r.readHits(ctx, due, done); err != nil {
		return nil, err
	}

	r.record(tree, due)
	remember(tree, suites)
	return done, done.explainStatus(status)
}

// results are keyed by import path.
type results map[string]gotest.Result

// with lists the packages that have a status.
func (all results) with(status gotest.Status) []string {
	paths := slices.Sorted(maps.Keys(all))
	return slices.DeleteFunc(paths, func(path string) bool { return all[path].Status != status })
}

// runSuites runs go test with probes, and gives its results and its exit status.
func (r *runner) runSuites(ctx context.Context, p *source.Project, suites []*suite, flags scope.Flags) (results, int, error) {
	var paths []string
	reused := map[string]bool{}
	for _, s := range suites {
		paths, reused[s.ImportPath] = append(paths, s.ImportPath), s.reused
	}

	done := results{}
	show := func() { r.Progress.Set("testing: %d of %s done", len(done), spelling.Count(len(paths), "package")) }
	show()

	_, asJSON := slices.Concat(r.build.Goflags, flags).Last("json")
	out := r.newOutput()
	out.onResult = func(result gotest.Result) bool {
		// A test may print what looks like a result. The go command has the last word.
		if !slices.Contains(paths, result.Package) {
			return true
		}
		done[result.Package] = result
		show()

		if reused[result.Package] && result.Status != gotest.BuildFailed {
			return false // it was only built
		}
		// The report says more about a package without tests than that line does.
		return asJSON || hasBinary(result)
	}

	status, err := r.goTest(ctx, p, r.overlay.Env(r.scope.Env(p)), paths, flags, out)
	out.flush()
	return done, status, err
}

// hasBinary reports whether go test has found tests to build for a package.
func hasBinary(result gotest.Result) bool {
	return result.Status != gotest.NoTests || result.Elapsed > 0
}

// explainStatus gives an error if go test failed, and not just because tests did.
func (all results) explainStatus(status int) error {
	if status == 0 {
		return nil
	}
	if broken := all.with(gotest.BuildFailed); len(broken) > 0 {
		return fmt.Errorf("go test could not build or vet %s: see its output above", strings.Join(broken, ", "))
	}
	if len(all.with(gotest.Failed)) == 0 {
		return fmt.Errorf("go test exited with status %d: see its output above", status)
	}
	return nil
}

// goTest runs go test, as often as the length of a command line makes necessary,
// and gives the worst exit status.
func (r *runner) goTest(ctx context.Context, p *source.Project, env, paths []string, flags scope.Flags, out io.Writer) (int, error) {
	worst := 0
	for _, batch := range gocmd.Batches(paths, flags.Words()) {
		args := slices.Concat([]string{"go", "test"}, batch, flags.Words())
		status, err := shell.Command{Args: args, Dir: r.scope.Dir(p), Env: env, Stdout: out, Stderr: out}.Run(ctx)
		if err != nil {
			return 0, err
		}
		worst = max(worst, status)
	}
	return worst, nil
}
