package downstream

import (
	"regexp"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/gotest"
)

// explains reports whether an earlier failure is the same as f, or kept f from showing.
func explains(earlier, f gotest.Failure) bool {
	if earlier.Package != f.Package {
		return false
	}
	return earlier.BuildFailed || !f.BuildFailed && (earlier.NoTestStarted || earlier.Test == f.Test)
}

func subject(f gotest.Failure) string {
	switch {
	case f.BuildFailed:
		return f.Package + " does not build"
	case f.Test == "":
		return "the tests of " + f.Package + " fail"
	}
	return f.Test + " of " + f.Package + " fails"
}

// framing matches a line that the go command puts around a failure's own output.
var framing = regexp.MustCompile(`^(?:[#=-]|FAIL|$)`)

// headline adds the first line of output that says something.
func headline(f gotest.Failure) string {
	for line := range strings.Lines(f.Output) {
		if line = strings.TrimSpace(line); !framing.MatchString(line) {
			return subject(f) + ": " + line
		}
	}
	return subject(f)
}
