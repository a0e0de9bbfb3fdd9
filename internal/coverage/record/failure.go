package record

import "path/filepath"

// A FailedTest is a test that failed, or a package that failed outside of any test.
type FailedTest struct {
	Package string `json:"package"`
	// Test is "" for the package.
	Test string `json:"test,omitempty"`
	// PassesWithoutProbes is set if it passed when it was run again on the plain source.
	PassesWithoutProbes bool `json:"passesWithoutProbes,omitempty"`
}

func (t FailedTest) String() string {
	text := t.Test + " failed in " + t.Package
	if t.Test == "" {
		text = t.Package + " failed outside of any test"
	}
	if t.PassesWithoutProbes {
		text += ", and passes without probes: it is flaky, or it notices them"
	}
	return text
}

// FailedTests lists those of all runs.
func (d *Data) FailedTests() []FailedTest {
	tests := []FailedTest{}
	for _, r := range d.Runs {
		tests = append(tests, r.FailedTests...)
	}
	return tests
}

// Failures has a sentence for each run that failed, and one for each of its failed tests.
func (d *Data) Failures() []string {
	var failures []string
	for _, r := range d.Runs {
		if r.Failure == "" {
			continue
		}

		failure := r.Failure
		if r.Origin != "" {
			failure += ", in the run saved as " + filepath.Base(r.Origin)
		}
		failures = append(failures, failure)
		for _, t := range r.FailedTests {
			failures = append(failures, t.String())
		}
	}
	return failures
}
