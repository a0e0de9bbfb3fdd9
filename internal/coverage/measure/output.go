package measure

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/gotest"
)

// maxLine is the length at which a line is broken, so that memory stays bounded.
const maxLine = 1 << 20

// An output reads what the tests print, and passes it on in whole lines, in which
// the overlay's files have the names of the user's own.
type output struct {
	parser gotest.Parser
	// onResult, if set, is called with each package's result. It says whether to
	// pass that line on.
	onResult func(gotest.Result) bool

	to      io.Writer
	names   *strings.Replacer
	partial []byte
}

func (r *runner) newOutput() *output {
	return &output{to: r.Progress.Above(r.Output), names: r.overlay.OriginalNames()}
}

func (o *output) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		o.partial = append(o.partial, piece...)
		if piece[len(piece)-1] == '\n' || len(o.partial) >= maxLine {
			o.flush()
		}
	}
	return len(data), nil
}

// flush ends the current line. It ignores errors, since a log that nobody reads
// must not stop the tests.
func (o *output) flush() {
	line := o.partial
	o.partial = o.partial[:0]
	if len(line) == 0 {
		return
	}

	before := len(o.parser.Results)
	o.parser.Line(line)
	if len(o.parser.Results) > before && o.onResult != nil && !o.onResult(o.parser.Results[before]) {
		return
	}
	fmt.Fprintln(o.to, o.names.Replace(strings.TrimSuffix(string(line), "\n")))
}
