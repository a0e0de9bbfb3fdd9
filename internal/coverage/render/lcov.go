package render

import (
	"bytes"
	"fmt"

	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

// lcov writes the tracefile that geninfo(1) describes.
func (r renderer) lcov(out *bytes.Buffer, _ *report.Report, _ report.Style) error {
	base := source.Top(r.Root)
	for _, p := range r.packages() {
		for _, f := range p.files {
			fmt.Fprintf(out, "TN:\nSF:%s\n", report.Inline(source.Rel(base, f.Path)))
			lcovFile(out, f)
			out.WriteString("end_of_record\n")
		}
	}
	return nil
}

func lcovFile(out *bytes.Buffer, f *verdict.File) {
	functions, lines := functionsOf(f), linesOf(f)
	for _, fn := range functions {
		fmt.Fprintf(out, "FN:%d,%s\n", fn.line, fn.name)
	}
	for _, fn := range functions {
		fmt.Fprintf(out, "FNDA:%d,%s\n", times(fn.hit), fn.name)
	}
	fmt.Fprintf(out, "FNF:%d\nFNH:%d\n", f.Counts[verdict.Functions].Total, f.Counts[verdict.Functions].Covered)

	for _, l := range lines {
		for n, i := range l.outcomes {
			taken := "-" // the line did not run
			if l.hit {
				taken = fmt.Sprint(times(f.Status[i] == verdict.Covered))
			}
			fmt.Fprintf(out, "BRDA:%d,0,%d,%s\n", l.number, n, taken)
		}
	}
	fmt.Fprintf(out, "BRF:%d\nBRH:%d\n", f.Counts[verdict.Branches].Total, f.Counts[verdict.Branches].Covered)

	hit := 0
	for _, l := range lines {
		fmt.Fprintf(out, "DA:%d,%d\n", l.number, times(l.hit))
		hit += times(l.hit)
	}
	fmt.Fprintf(out, "LF:%d\nLH:%d\n", len(lines), hit)
}
