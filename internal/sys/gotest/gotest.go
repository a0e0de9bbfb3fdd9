// Package gotest reads the output of go test, as plain text, with -v or with
// -json, also where other programs' output is mixed in.
//
// A test may print any line, so what is read here explains the exit status of
// the go command and never replaces it.
package gotest

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Status is how the tests of a package ended.
type Status int

// The statuses of a package.
const (
	Passed      Status = iota
	NoTests            // it has no tests, or none matched -run
	Failed             // a test failed, or the test binary did
	BuildFailed        // it does not compile, or vet rejects it
)

// A Result is the outcome of one package.
type Result struct {
	Package string
	Status  Status
	Elapsed time.Duration
	// Failures has at least one element if the package failed, in any way.
	Failures []Failure
}

// A Failure is a test that failed, or a package that failed outside of any test.
// A test that fails only because its subtest does is not listed.
type Failure struct {
	Package string
	// Test is a name such as "TestParse/empty", or "" for the package.
	Test        string
	BuildFailed bool
	// NoTestStarted is set if the output shows no test of the package. Only -v and
	// -json show every test that starts.
	NoTestStarted bool
	// Crashed is set if the test binary ended early, so later tests did not run.
	Crashed bool
	// Output is what the test or the compiler printed. Only -json tells whose a
	// line is, so it is empty otherwise.
	Output string
}

// A Parser is a writer for the output of go test. The zero value is ready for use.
type Parser struct {
	// Results has the packages that have ended, in that order.
	Results []Result
	// Skipped counts the skipped tests, which only -v and -json show.
	Skipped      int
	FirstSkipped string

	partial []byte
	// running is keyed by import path. Text names a package only at its end, and
	// never mixes the lines of two, so there the key is "".
	running map[string]*testBinary
	// builds has the compiler's output, by the ID of the package.
	builds map[string]*excerpt
}

// maxLine is how much of a line is read. The go command's own lines are shorter.
const maxLine = 64 << 10

// Parse reads the whole output of a run.
func Parse(output []byte) *Parser {
	p := &Parser{}
	for line := range bytes.Lines(output) {
		p.Line(line)
	}
	p.Flush()
	return p
}

// Write reads more of the output. It never fails. Two streams must not share it,
// since their partial lines would mix: split those into lines, and call Line.
func (p *Parser) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		p.partial = append(p.partial, part[:min(len(part), maxLine-len(p.partial))]...)
		if part[len(part)-1] == '\n' {
			p.Line(p.partial)
			p.partial = p.partial[:0]
		}
	}
	return len(data), nil
}

// Flush marks the end of the output. A package that -json shows to have started,
// and not to have ended, has crashed.
func (p *Parser) Flush() {
	p.Line(p.partial)
	p.partial = nil

	for _, pkg := range slices.Sorted(maps.Keys(p.running)) {
		if pkg != "" {
			p.finish(pkg, Result{Package: pkg, Status: Failed})
		}
	}
}

// Failures lists the failures of all packages, by package and name.
func (p *Parser) Failures() []Failure {
	var failures []Failure
	for _, r := range p.Results {
		failures = append(failures, r.Failures...)
	}
	slices.SortStableFunc(failures, func(a, b Failure) int { return strings.Compare(a.Package, b.Package) })
	return failures
}

// NoTestRan reports whether go test ran, and found no test in any package.
func (p *Parser) NoTestRan() bool {
	ran := func(r Result) bool { return r.Status != NoTests }
	return len(p.Results) > 0 && !slices.ContainsFunc(p.Results, ran)
}

// Pattern gives the value of -run or -skip that matches the named tests. A
// subtest stands for its top-level test.
func Pattern(tests []string) string {
	var names []string
	for _, test := range tests {
		name, _, _ := strings.Cut(test, "/")
		names = append(names, regexp.QuoteMeta(name))
	}
	slices.Sort(names)
	return "^(" + strings.Join(slices.Compact(names), "|") + ")$"
}
