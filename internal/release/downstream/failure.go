package downstream

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/release/command"
)

// A failure is a test that failed or, without one, a package that did.
type failure struct {
	pkg, test string
	unbuilt   bool
	// untested says that no test of the package began, and crashed that they
	// did not come to their end.
	untested, crashed bool
	output            string
}

// explainedBy reports whether an earlier failure is the same, or kept f from showing.
func (f failure) explainedBy(earlier failure) bool {
	return earlier.pkg == f.pkg && (earlier.unbuilt || !f.unbuilt && (earlier.untested || earlier.test == f.test))
}

func (f failure) subject() string {
	switch {
	case f.unbuilt:
		return f.pkg + " does not build"
	case f.test == "":
		return "the tests of " + f.pkg + " fail"
	}
	return f.test + " of " + f.pkg + " fails"
}

// framing matches a line that the go command puts around a failure's own output.
var framing = regexp.MustCompile(`^(?:[#=-]|FAIL|$)`)

// headline adds the first line that says something.
func (f failure) headline() string {
	for line := range strings.Lines(f.output) {
		if line = strings.TrimSpace(line); !framing.MatchString(line) {
			return f.subject() + ": " + line
		}
	}
	return f.subject()
}

// An event is a line of `go test -json`.
type event struct{ Action, Package, ImportPath, Test, Output, FailedBuild string }

// readFailures gives the innermost failures, in order. A test that began and did
// not end is one: it may have ended the process, and then has no event to say so.
func readFailures(stream []byte) []failure {
	type key struct{ pkg, test string }
	events, _ := command.Decode[event](stream) // what is cut short still failed
	output, failedBuild := map[key][]string{}, map[key]string{}
	tested, ended := map[string]bool{}, map[key]bool{}
	for _, e := range events {
		k := key{cmp.Or(e.Package, e.ImportPath), e.Test}
		output[k] = append(output[k], e.Output)
		tested[k.pkg] = tested[k.pkg] || k.test != ""
		ended[k] = ended[k] || e.Output == "FAIL\n"
		switch e.Action {
		case "run", "cont", "fail":
			failedBuild[k] = e.FailedBuild
		case "pause", "pass", "skip":
			delete(failedBuild, k)
			delete(output, k)
		}
	}
	// A parent fails with its subtest, and a package with its test.
	for _, k := range slices.Collect(maps.Keys(failedBuild)) {
		for k.test != "" {
			k.test = k.test[:max(0, strings.LastIndexByte(k.test, '/'))]
			delete(failedBuild, k)
		}
	}
	var failures []failure
	for k, build := range failedBuild {
		failures = append(failures, failure{pkg: k.pkg, test: k.test, unbuilt: build != "", untested: !tested[k.pkg], crashed: !ended[key{pkg: k.pkg}],
			output: strings.Join(output[key{cmp.Or(build, k.pkg), k.test}], "")})
	}
	slices.SortFunc(failures, func(a, b failure) int { return cmp.Or(cmp.Compare(a.pkg, b.pkg), cmp.Compare(a.test, b.test)) })
	return failures
}
