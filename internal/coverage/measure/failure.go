package measure

import (
	"context"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
)

func failuresOf(all results) []gotest.Failure {
	var failures []gotest.Failure
	for _, path := range all.with(gotest.Failed) {
		failures = append(failures, all[path].Failures...)
	}
	return failures
}

func failedTests(failures []gotest.Failure) []record.FailedTest {
	var tests []record.FailedTest
	for _, f := range failures {
		tests = append(tests, record.FailedTest{Package: f.Package, Test: f.Test})
	}
	return slices.Compact(tests)
}

func packagesOf(tests []record.FailedTest) []string {
	var paths []string
	for _, t := range tests {
		paths = append(paths, t.Package)
	}
	return slices.Compact(paths)
}

// explain runs failed tests again without probes, to find those that only fail
// with them: a test that counts allocations, say, or that lists imports.
func (r *runner) explain(ctx context.Context, p *source.Project, failures []gotest.Failure) []record.FailedTest {
	tests := failedTests(failures)
	var names []string
	for _, t := range tests {
		names = append(names, t.Test)
	}

	// Most failures are real, and running only those tests shows that quickly.
	flags := r.uncached().Without("fuzz")
	named := slices.DeleteFunc(slices.Clone(tests), func(t record.FailedTest) bool { return t.Test == "" })
	alone := r.withoutProbes(ctx, p, packagesOf(named), flags.With("-run="+gotest.Pattern(names)))
	suspects := slices.DeleteFunc(slices.Clone(tests), func(t record.FailedTest) bool { return t.Test != "" && !alone.passes(t) })

	// A test that passes alone may fail after another, so its whole package has to
	// run. With -json, that also names a test that ends the process without a word.
	whole := r.withoutProbes(ctx, p, packagesOf(suspects), flags.With("-json", "-failfast=false"))
	var explained []record.FailedTest
	for _, t := range tests {
		if again := whole[t.Package]; t.Test == "" && again.Status == gotest.Failed {
			explained = append(explained, failedTests(again.Failures)...)
			continue
		}
		t.PassesWithoutProbes = whole.passes(t)
		explained = append(explained, t)
	}
	return explained
}

// withoutProbes tests the user's own source. A run that breaks off has no results,
// and so explains nothing: the failures stand either way.
func (r *runner) withoutProbes(ctx context.Context, p *source.Project, paths []string, flags scope.Flags) results {
	r.Progress.Set("running the failed tests without probes")
	var parser gotest.Parser
	_, _ = r.goTest(ctx, p, r.scope.Env(p), paths, flags, &parser)

	all := results{}
	for _, result := range parser.Results {
		all[result.Package] = result
	}
	return all
}

// passes reports whether the test's package ran to its end, and the test did not fail.
func (all results) passes(t record.FailedTest) bool {
	result, ran := all[t.Package]
	top, _, _ := strings.Cut(t.Test, "/")
	return ran && !slices.ContainsFunc(result.Failures, func(f gotest.Failure) bool {
		return f.Crashed || strings.HasPrefix(f.Test+"/", top+"/")
	})
}
