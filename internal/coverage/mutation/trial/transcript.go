package trial

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A transcript reads what a test binary prints under -test.v. It keeps the results, and
// the end of the rest.
type transcript struct {
	partial []byte
	passed  []*testResult
	failing []string
	// culprit is the last test that has failed, or else the last that has begun.
	culprit string
	// last has the latest lines, less those of tests that have passed. left counts the earlier ones.
	last []string
	left int
}

const (
	keptLines = 40
	lineBytes = 4 << 10
)

var (
	// A test's own output may lack its last newline.
	resultLine = regexp.MustCompile(`--- (PASS|FAIL|SKIP): ((?:Test|Example|Fuzz)\S*) \(([\d.]+s)\)\s*$`)
	statusLine = regexp.MustCompile(`^(=== [A-Z]+ |PASS\s*$|FAIL\s*$)`)
)

func (t *transcript) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		t.partial = append(t.partial, piece...)
		if piece[len(piece)-1] == '\n' || len(t.partial) > lineBytes {
			t.readLine(strings.TrimRight(string(t.partial), "\r\n"))
			t.partial = t.partial[:0]
		}
	}
	return len(data), nil
}

func (t *transcript) readLine(line string) {
	m := resultLine.FindStringSubmatch(line)
	switch {
	case m == nil && statusLine.MatchString(line):
		if name, begins := strings.CutPrefix(line, "=== RUN   "); begins && t.failing == nil {
			t.culprit = name
		}
	case m == nil:
		t.last = append(t.last, line)
	case m[1] == "FAIL":
		top, _, _ := strings.Cut(m[2], "/")
		t.last, t.failing, t.culprit = append(t.last, line), append(t.failing, top), m[2]
	case m[1] == "PASS":
		took, _ := time.ParseDuration(m[3]) // a test that prints a result of its own takes no time
		t.passed = append(t.passed, &testResult{name: m[2], took: took})
	}

	if len(t.last) > keptLines {
		t.last, t.left = t.last[1:], t.left+1
	}
}

// results gives the top-level tests. A parent's result is printed before those of its subtests.
func (t *transcript) results() []*testResult {
	root := &testResult{}
	byName := map[string]*testResult{"": root}
	for _, test := range t.passed {
		if byName[test.name] != nil { // as under -count
			continue
		}
		parent := test.name
		for byName[parent] == nil {
			parent = parent[:max(strings.LastIndexByte(parent, '/'), 0)]
		}
		byName[parent].subtests, byName[test.name] = append(byName[parent].subtests, test), test
	}
	return root.subtests
}

func (t *transcript) failed() []string {
	return slices.Compact(slices.Sorted(slices.Values(t.failing)))
}

func (t *transcript) ending() string {
	lines := slices.Concat(t.last, []string{string(t.partial)})
	if t.left > 0 {
		lines = slices.Insert(lines, 0, "("+spelling.Count(t.left, "earlier line")+" left out)")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
