// Package render shows lanes and their runs: as text, JSON and JUnit.
package render

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/report"
)

// A Text prints each step of a run once, as soon as its outcome is known.
type Text struct {
	Out   io.Writer
	Style report.Style
	// Brief leaves out the output of failed commands, for one who has seen it.
	Brief bool

	printed int // of the entries of the run, in order
	err     error
}

// Update prints what has ended since the last call.
func (t *Text) Update(run *record.Run) { t.print(run, false) }

// Finish prints the rest, ended or not, and says if anything could not be printed.
func (t *Text) Finish(run *record.Run) error {
	t.print(run, true)
	return t.err
}

func (t *Text) print(run *record.Run, all bool) {
	var out strings.Builder
	seen := 0
	// next reports whether the next entry is new, and is to be printed now.
	next := func(known bool) bool {
		if seen++; seen != t.printed+1 || !all && !known {
			return false
		}
		t.printed++
		return true
	}

	for _, lane := range run.Lanes {
		if next(lane.State != record.Pending) {
			t.heading(&out, lane)
		}
		for _, s := range lane.Steps {
			if next(ended(s.State)) {
				t.step(&out, run, s, "  ")
			}
		}
		if next(ended(lane.State)) {
			t.ending(&out, run, lane)
		}
	}

	if _, err := io.WriteString(t.Out, out.String()); err != nil {
		t.err = fmt.Errorf("cannot print the text report: %w", err)
	}
}

func ended(state record.State) bool { return state != record.Pending && state != record.Running }

func (t *Text) heading(out io.Writer, lane *record.Lane) {
	title := t.Style.Bold(report.Inline(lane.Title()))
	if lane.Context != "" {
		title += ", context " + report.Inline(lane.Context)
	}
	if lane.Advisory {
		title += " (advisory)"
	}
	fmt.Fprintln(out, title)
}

func (t *Text) ending(out io.Writer, run *record.Run, lane *record.Lane) {
	for _, s := range lane.Cleanup {
		t.step(out, run, s, "  ")
	}
	switch {
	case len(lane.Steps) == 0 && lane.State == record.Passed:
		fmt.Fprintf(out, "  %s  the lanes that it includes\n", t.mark(record.Passed, false))
	case lane.State != record.Blocked: // whose reasons are the run's errors
		for _, reason := range lane.Reasons {
			fmt.Fprintf(out, "  %s  %s\n", t.mark(lane.State, lane.Advisory), report.Inline(reason))
		}
	}
}

func (t *Text) step(out io.Writer, run *record.Run, s *record.Step, indent string) {
	var facts []string
	if s.Score != nil {
		facts = append(facts, fmt.Sprintf("nDCG@5 %.3f", *s.Score))
	}
	switch s.State {
	case record.Pending:
		facts = append(facts, "not run")
	case record.Passed, record.Failed:
		facts = append(facts, duration(s.Seconds))
	}
	if s.Advisory && s.State == record.Failed {
		facts = append(facts, "advisory")
	}

	line := fmt.Sprintf("%s%s  %s", indent, t.mark(s.State, s.Advisory), report.Inline(label(s)))
	if facts != nil {
		line += t.Style.Faint("  (" + strings.Join(facts, ", ") + ")")
	}
	fmt.Fprintln(out, line)

	indent += "      "
	for _, c := range s.Cases {
		t.step(out, run, c, indent)
	}
	if !t.Brief {
		t.output(out, run, s, indent)
	}
	for _, text := range slices.Concat(s.Reasons, s.Notes) {
		fmt.Fprintln(out, indent+report.Inline(text))
	}
}

// colours matches the sequences that only colour text.
var colours = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func (t *Text) output(out io.Writer, run *record.Run, s *record.Step, indent string) {
	if s.Omitted > 0 {
		fmt.Fprintln(out, indent+t.Style.Faint(omission(run, s)))
	}
	for line := range strings.Lines(colours.ReplaceAllString(s.Output, "")) {
		fmt.Fprintln(out, indent+t.Style.Faint("| ")+report.Inline(strings.TrimRight(line, "\r\n")))
	}
}

func omission(run *record.Run, s *record.Step) string {
	return fmt.Sprintf("[%d bytes came before this: see `qualitygate runs logs %s`]", s.Omitted, run.ID)
}

func label(s *record.Step) string {
	switch {
	case s.Index > 0:
		return fmt.Sprintf("%d. %s", s.Index, s.Name)
	case s.Kind == "cleanup":
		return "cleanup: " + s.Name
	}
	return s.Name
}

func (t *Text) mark(state record.State, advisory bool) string {
	switch {
	case state == record.Passed:
		return t.Style.Green("ok  ")
	case state == record.Failed && advisory:
		return t.Style.Yellow("warn")
	case state == record.Failed:
		return t.Style.Red("FAIL")
	}
	return t.Style.Yellow(map[record.State]string{record.Skipped: "skip", record.Stopped: "stop", record.Running: "... ", record.Pending: "-   "}[state])
}

// duration spells a time to the precision that matters at its size.
func duration(seconds float64) string {
	d := time.Duration(seconds * float64(time.Second))
	switch {
	case d >= time.Minute:
		return d.Round(time.Second).String()
	case d >= time.Second:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Millisecond).String()
}
