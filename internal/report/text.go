package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
)

// Text writes one line for each finding, and under it the places that it refers
// to. The increments of a score are summed up by its remedy instead.
func Text(out *bytes.Buffer, r *Report, style Style) error {
	for _, f := range r.Relative(r.Dir) {
		fmt.Fprintf(out, "%s %s %s\n", style.Bold(Inline(f.Location())+":"), Inline(f.Message), style.Faint("("+f.Rule+")"))
		if f.Rule == "complexity" {
			fmt.Fprintf(out, "\t%s\n", style.Faint(Inline(f.Remedy)))
			continue
		}
		for _, related := range f.Related {
			fmt.Fprintf(out, "\t%s\n", style.Faint(Inline(related.Location()+": "+related.Message)))
		}
	}
	return nil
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
	if modules := r.Summary.UncheckedModules; modules != nil {
		fmt.Fprintf(w, "%s not checked (add --all-modules): %s\n", Count(len(modules), "nested module"), Inline(strings.Join(modules, ", ")))
	}
	for _, note := range r.Notes {
		fmt.Fprintln(w, indented(note))
	}
	for _, failure := range r.Failures {
		fmt.Fprintln(w, style.Red("failed:"), indented(failure))
	}
	word := [...]string{style.Green("PASS"), style.Red("FAIL"), style.Red("COULD NOT CHECK")}[r.ExitCode()]
	fmt.Fprintln(w, strings.TrimSpace(style.Bold(word)+"  "+r.Headline()))
}

// Headline gives the verdict's counts in one line.
func (r *Report) Headline() string {
	var parts []string
	if n := len(r.Problems); n > 0 {
		parts = append(parts, Count(n, "error"))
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
	text := Count(s.Findings, "finding")
	if s.Packages > 0 {
		text += fmt.Sprintf(" in %s, %s", Count(s.Packages, "package"), Count(s.Files, "file"))
	}
	var aside []string
	for _, left := range []struct {
		n    int
		text string
	}{
		{s.Suppressed, Count(s.Suppressed, "finding") + " suppressed"},
		{s.Baselined, Count(s.Baselined, "finding") + " baselined"},
		{s.Generated, Count(s.Generated, "file") + " generated"},
		{s.Excluded, Count(s.Excluded, "file") + " excluded"},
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
func indented(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Inline(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n\t")
}
