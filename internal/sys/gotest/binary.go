package gotest

import (
	"maps"
	"slices"
	"strings"
)

// A testBinary is the state of one package's tests, until its result is read.
type testBinary struct {
	// open has the tests that are running, and failed those that have failed.
	open, failed map[string]bool
	// output is keyed by test, with "" for the package.
	output map[string]*excerpt

	started  bool // some test has started
	ended    bool // the binary has printed its last word, PASS or FAIL
	noTests  bool // the binary has warned that no test matched
	timedOut bool // the lines that follow name the tests that were running
}

// update takes the action of an event of -json.
func (b *testBinary) update(action, test string) {
	b.started = true
	switch action {
	case "run", "cont":
		b.open[test] = true
	case "pause":
		delete(b.open, test)
	case "fail":
		delete(b.open, test)
		b.failed[test] = true
	case "pass", "skip":
		delete(b.open, test)
		delete(b.output, test)
	}
}

// readText finds in a line of text what -json would have an event for.
func (b *testBinary) readText(text string) {
	if b.timedOut {
		if m := timedOutLine.FindStringSubmatch(text); m != nil {
			b.update("run", m[1])
			return
		}
	}
	b.timedOut = strings.TrimSpace(text) == "running tests:"

	if m := updateLine.FindStringSubmatch(text); m != nil {
		b.update(strings.ToLower(m[1]), m[2])
		return
	}
	if !strings.Contains(text, "--- ") {
		return
	}
	m := reportLine.FindStringSubmatch(text)
	if m == nil {
		return
	}

	// An indented failure is a subtest's, or else text that a test has logged.
	top, _, isSubtest := strings.Cut(m[2], "/")
	if m[1] == "FAIL" && text[0] == ' ' && (!isSubtest || !b.failed[top]) {
		return
	}
	b.update(strings.ToLower(m[1]), m[2])
}

// failures gives the innermost tests that failed. One that started and did not
// end has failed too: it may have ended the process, and then has no report.
func (b *testBinary) failures(r Result) []Failure {
	tests := map[string]bool{"": true}
	maps.Copy(tests, b.failed)
	maps.Copy(tests, b.open)

	// A parent fails with its subtest, and a package with its test.
	for _, test := range slices.Collect(maps.Keys(tests)) {
		for test != "" {
			test = test[:max(0, strings.LastIndexByte(test, '/'))]
			delete(tests, test)
		}
	}

	var failures []Failure
	for _, test := range slices.Sorted(maps.Keys(tests)) {
		failures = append(failures, Failure{
			Package: r.Package, Test: test, Output: b.output[test].String(),
			BuildFailed: r.Status == BuildFailed, NoTestStarted: !b.started, Crashed: !b.ended,
		})
	}
	return failures
}
