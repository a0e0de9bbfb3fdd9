package capture

import (
	"bytes"
	"regexp"

	"github.com/tidwall/gjson"
)

// maxLine is how much of a line is looked at. go test's own lines are shorter.
const maxLine = 4 << 10

// A lineBuffer cuts a stream into the beginnings of its lines.
type lineBuffer []byte

func (b *lineBuffer) feed(p []byte, each func(line []byte)) {
	for part := range bytes.Lines(p) {
		*b = append(*b, part[:min(len(part), maxLine-len(*b))]...)
		if part[len(part)-1] == '\n' {
			each(*b)
			*b = (*b)[:0]
		}
	}
}

// Tests is what go test said, as text or JSON, in a command's output.
type Tests struct {
	// Skipped counts skipped tests, which only -v and -json show.
	Skipped      int
	FirstSkipped string
	idle, busy   bool // some package ran no test; some package ran one
	// warned is set from a test binary's warning that it has no tests until its
	// package's result, which says so too only if go test was given packages.
	// Only -json mixes the lines of packages, and it names them.
	warned        bool
	warnedPackage string
}

// None reports whether go test ran, and ran no test in any package.
func (t *Tests) None() bool { return t.idle && !t.busy }

var (
	// The last form is that of a package without tests under -cover.
	idlePackage = regexp.MustCompile(`^(ok  \t.*\[no tests to run\]|\?   \t.*\[no test files\]|\t\S+\t+coverage: )`)
	result      = regexp.MustCompile(`^(ok  |FAIL)\t\S`)
	skippedTest = regexp.MustCompile(`--- SKIP: (\S+) \(\d`)
)

func (t *Tests) read(line []byte) {
	if len(line) < len("ok  \tp\t0s") {
		return
	}
	pkg := ""
	if line[0] == '{' && bytes.Contains(line, []byte(`"Action":"output"`)) {
		pkg, line = gjson.GetBytes(line, "Package").Str, []byte(gjson.GetBytes(line, "Output").Str)
	}
	switch {
	case bytes.Contains(line, []byte("--- SKIP: ")): // a test's own output may lack its newline
		if m := skippedTest.FindSubmatch(line); m != nil {
			if t.Skipped++; t.Skipped == 1 {
				t.FirstSkipped = string(m[1])
			}
		}
	case bytes.HasPrefix(line, []byte("testing: warning: no tests to run")):
		t.warned, t.warnedPackage = true, pkg
	case bytes.IndexByte(line, '\t') < 0:
	case idlePackage.Match(line):
		t.idle, t.warned = true, false
	case !result.Match(line):
	case t.warned && t.warnedPackage == pkg:
		t.idle, t.warned = true, false
	default:
		t.busy = true
	}
}
