package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"

	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Text writes one line for each finding, and under it the places that it refers
// to. The increments of a score are too many, so its hint stands there instead.
func Text(out *bytes.Buffer, r *Report, style Style) error {
	for _, f := range oncePerFunction(r.classed(r.Dir)) {
		if f.File != "" {
			out.WriteString(style.Bold(Inline(f.Location()+":")) + " ")
		}
		if f.Advisory {
			out.WriteString(style.Yellow("warning:") + " ")
		}
		fmt.Fprintf(out, "%s %s\n", Inline(f.Message), style.Faint("("+f.Rule+")"))
		if scored(f) {
			f.Related = nil
			if f.Remedy != "" {
				fmt.Fprintf(out, "\t%s\n", style.Faint(Inline(f.Remedy)))
			}
		}
		for _, related := range f.Related {
			fmt.Fprintf(out, "\t%s\n", style.Faint(Inline(describe(related))))
		}
	}
	return nil
}

// oncePerFunction joins the findings for a function's two scores.
func oncePerFunction(findings []finding.Finding) []finding.Finding {
	var joined []finding.Finding
	for _, f := range findings {
		last := len(joined) - 1
		if last >= 0 && scored(f) && scored(joined[last]) && f.Place == joined[last].Place {
			joined[last].Message += "; " + strings.TrimPrefix(f.Message, f.Symbol+" has ")
			continue
		}
		joined = append(joined, f)
	}
	return joined
}

// WriteErrors prints why the gate could not check.
func (r *Report) WriteErrors(w io.Writer) {
	for _, p := range r.RelativeProblems(r.Dir) {
		fmt.Fprintln(w, StyleFor(w).Red("error:"), indented(p.Error()))
	}
}

// WriteSummary ends a run on stderr: what went wrong, what was left out, and
// the verdict.
func (r *Report) WriteSummary(w io.Writer) {
	style := StyleFor(w)
	r.WriteErrors(w)
	for _, warning := range r.Warnings {
		fmt.Fprintln(w, style.Yellow("warning:"), indented(warning))
	}
	for _, note := range append(r.Summary.unchecked(), r.Notes...) {
		fmt.Fprintln(w, indented(note))
	}
	for _, failure := range r.Failures {
		fmt.Fprintln(w, style.Red("failed:"), indented(failure))
	}
	word := [...]func(string) string{style.Green, style.Red, style.Red}[r.ExitCode()](r.verdict())
	fmt.Fprintln(w, strings.TrimSpace(style.Bold(word)+"  "+r.Headline()))
}

// unchecked is the line that names the modules left out, if there are any.
func (s Summary) unchecked() []string {
	if s.UncheckedModules == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s not checked (add --all-modules): %s",
		spelling.Count(len(s.UncheckedModules), "nested module"), Inline(strings.Join(s.UncheckedModules, ", ")))}
}

// cautions are all that a reader should know and that fails nothing.
func (r *Report) cautions() []string { return append(r.Summary.unchecked(), r.Warnings...) }

// warn adds a warning once, however many files a format is written to.
func (r *Report) warn(warning string) { r.Warnings = slices.Compact(append(r.Warnings, warning)) }

// Headline gives the verdict's counts in one line.
func (r *Report) Headline() string {
	var parts []string
	if n := len(r.Problems); n > 0 {
		parts = append(parts, spelling.Count(n, "error"))
	}
	if verdict := cmp.Or(r.Verdict, r.Summary.counts()); verdict != "" {
		parts = append(parts, verdict)
	}
	return strings.Join(parts, "; ")
}

func (s Summary) counts() string {
	if s.Packages == 0 && s.Findings == 0 {
		return ""
	}
	text := spelling.Count(s.Findings, "finding")
	if s.Packages > 0 {
		text += fmt.Sprintf(" in %s, %s", spelling.Count(s.Packages, "package"), spelling.Count(s.Files, "file"))
	}
	var aside []string
	for _, left := range []struct {
		n    int
		text string
	}{
		{s.Warnings, spelling.Count(s.Warnings, "warning")},
		{s.Suppressed, spelling.Count(s.Suppressed, "finding") + " suppressed"},
		{s.Baselined, spelling.Count(s.Baselined, "finding") + " baselined"},
		{s.Generated, spelling.Count(s.Generated, "file") + " generated"},
		{s.Excluded, spelling.Count(s.Excluded, "file") + " excluded"},
	} {
		if left.n > 0 {
			aside = append(aside, left.text)
		}
	}
	if aside != nil {
		text += " (" + strings.Join(aside, ", ") + ")"
	}
	return text
}

// indented keeps the later lines of a message, such as a tool's output, under the first.
func indented(text string) string { return strings.ReplaceAll(multiline(text), "\n", "\n\t") }
