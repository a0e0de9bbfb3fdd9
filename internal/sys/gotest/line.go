package gotest

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"time"
)

var (
	// "ok  \tpkg\t0.01s", "FAIL\tpkg [build failed]" or "?   \tpkg\t[no test files]".
	resultLine = regexp.MustCompile(`^(ok  |FAIL|\?   )\t(\S+)(?:\t([\d.]+s))?(.*)`)
	// Under -cover, a package without tests has a line of this form instead.
	coverOnlyLine = regexp.MustCompile(`^\t(\S+)\t+coverage: `)
	// "--- FAIL: TestName (0.00s)", perhaps after output that lacks its newline.
	reportLine = regexp.MustCompile(`--- (PASS|FAIL|SKIP): (\S+)(?: \(\d|$)`)
	// "=== RUN   TestName", which -v prints.
	updateLine = regexp.MustCompile(`^=== (RUN|CONT|PAUSE) +(\S+)$`)
	// "\t\tTestName (10m0s)", in the list of tests that were running at a timeout.
	timedOutLine = regexp.MustCompile(`^\t\t(\S+) \(\d`)
)

// An event is a line of go test -json, as `go doc test2json` describes it.
type event struct{ Action, Package, ImportPath, Test, Output, FailedBuild string }

// Line reads one whole line, with or without its line end.
func (p *Parser) Line(line []byte) {
	if len(line) < len("FAIL") {
		return
	}

	var e event
	if line[0] == '{' && bytes.Contains(line, []byte(`"Action":"`)) && json.Unmarshal(line, &e) == nil {
		p.event(e)
		return
	}

	text := strings.TrimRight(string(line), "\r\n")
	if result, ok := parseResult(text); ok {
		p.finish("", result)
		return
	}
	b := p.binary("")
	b.readText(text)
	p.readOutput(b, text)
}

func (p *Parser) event(e event) {
	switch {
	case e.Action == "build-output":
		p.builds = appendTo(p.builds, e.ImportPath, e.Output)
	case e.Package == "": // another program's JSON, or the end of a build
	case e.Action == "output":
		p.outputEvent(e)
	case e.Test != "":
		p.binary(e.Package).update(e.Action, e.Test)
	case e.Action == "start":
		p.binary(e.Package)
	case e.FailedBuild != "":
		p.explainBuild(e.Package, p.builds[e.FailedBuild].String())
	}
}

func (p *Parser) outputEvent(e event) {
	b := p.binary(e.Package)
	b.output = appendTo(b.output, e.Test, e.Output)

	text := strings.TrimRight(e.Output, "\r\n")
	if result, ok := parseResult(text); ok && result.Package == e.Package {
		p.finish(e.Package, result)
		return
	}
	p.readOutput(b, text)
}

// readOutput notes what both text and JSON say only in words.
func (p *Parser) readOutput(b *testBinary, text string) {
	switch {
	case text == "FAIL" || text == "PASS":
		b.ended = true
	case strings.HasPrefix(text, "testing: warning: no tests to run"):
		b.noTests = true
	case strings.Contains(text, "--- SKIP: "):
		m := reportLine.FindStringSubmatch(text)
		if m == nil {
			return
		}
		if p.Skipped == 0 {
			p.FirstSkipped = m[2]
		}
		p.Skipped++
	}
}

// explainBuild adds the compiler's output to the failure of a package. The event
// that names the cause comes after the package's result.
func (p *Parser) explainBuild(pkg, output string) {
	for _, r := range p.Results {
		if r.Status == BuildFailed && r.Package == pkg {
			r.Failures[0].Output = output
		}
	}
}

// parseResult reads the line with which the go command ends a package.
func parseResult(text string) (Result, bool) {
	if !strings.Contains(text, "\t") {
		return Result{}, false
	}
	if m := coverOnlyLine.FindStringSubmatch(text); m != nil {
		return Result{Package: m[1], Status: NoTests}, true
	}
	m := resultLine.FindStringSubmatch(text)
	if m == nil {
		return Result{}, false
	}

	r := Result{Package: m[2]}
	if elapsed, err := time.ParseDuration(m[3]); err == nil {
		r.Elapsed = elapsed
	}
	switch word, note := m[1], m[4]; {
	case word == "FAIL" && strings.HasSuffix(note, " failed]"):
		r.Status = BuildFailed
	case word == "FAIL":
		r.Status = Failed
	case strings.Contains(note, "[no test"):
		r.Status = NoTests
	}
	return r, true
}

func (p *Parser) binary(key string) *testBinary {
	if p.running == nil {
		p.running = map[string]*testBinary{}
	}
	if p.running[key] == nil {
		p.running[key] = &testBinary{open: map[string]bool{}, failed: map[string]bool{}}
	}
	return p.running[key]
}

// finish completes a package's result with what its test binary has printed.
func (p *Parser) finish(key string, r Result) {
	b := p.binary(key)
	delete(p.running, key)

	switch {
	case r.Status == Failed || r.Status == BuildFailed:
		r.Failures = b.failures(r)
	case b.noTests: // the result says so only if go test was given packages
		r.Status = NoTests
	}
	p.Results = append(p.Results, r)
}
