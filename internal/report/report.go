// Package report writes the outcome of any gate, in each output format.
package report

import (
	"cmp"
	"errors"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// The exit codes.
const (
	Passed    = 0
	Failed    = 1
	Unchecked = 2
)

// A Report is the outcome of one gate.
type Report struct {
	// Gate is "static", or the name of the gate's command.
	Gate string
	// Root is what paths in data formats are relative to, and Dir those in text.
	Root, Dir string
	// Category tells the report from others in code scanning, where an upload replaces
	// the last one of its category. If it is empty, the upload may give one.
	Category string

	Findings []finding.Finding
	Problems []finding.Problem
	// Failures fail the gate and have no place in the source, like "2 packages' tests failed".
	Failures []string
	// Warnings are shown and fail nothing.
	Warnings []string

	Summary Summary
	// Notes are lines of the summary that only this gate has.
	Notes []string
	// Sections are parts of the Markdown report that only this gate has.
	Sections []Section
	// Verdict replaces the counts in the summary's last line.
	Verdict string
	// Formats are the gate's own. They come before common ones of the same name.
	Formats map[string]Format
	// Mask hides the secrets in a text and keeps its lines. It may be nil.
	Mask func(string) string

	// fields are the structs that Fields.Set has added.
	fields []any
}

// A Summary counts what was checked, and what was left out.
type Summary struct {
	Packages int `json:"packages"`
	Files    int `json:"files"`
	Findings int `json:"findings"`
	// Warnings counts the findings that fail nothing.
	Warnings   int `json:"warnings,omitempty"`
	Suppressed int `json:"suppressed"`
	Baselined  int `json:"baselined"`
	Generated  int `json:"generated"`
	Excluded   int `json:"excluded"`
	// Unbuilt counts the files that build constraints kept from the rules that need types.
	Unbuilt int `json:"unbuilt"`
	// Targets names the build targets, where a config has several.
	Targets []string `json:"targets,omitempty"`
	// Documented is set when doccover ran.
	Documented *Ratio `json:"documented,omitempty"`
	// UncheckedModules are nested modules that were not entered, relative to the root.
	UncheckedModules []string `json:"uncheckedModules,omitempty"`
}

// A Ratio is a count out of a total.
type Ratio struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// AddError records why something could not be checked. It ignores nil.
func (r *Report) AddError(err error) {
	r.Problems = append(r.Problems, finding.Problems(err)...)
}

// Err gives the problems as one error, or nil if there are none.
func (r *Report) Err() error {
	var errs []error
	for _, p := range r.Problems {
		errs = append(errs, p)
	}
	return errors.Join(errs...)
}

// ExitCode gives the verdict. What could not be checked never counts as passed.
func (r *Report) ExitCode() int {
	switch {
	case len(r.Problems) > 0:
		return Unchecked
	case len(r.Findings) > r.Summary.Warnings || len(r.Failures) > 0:
		return Failed
	}
	return Passed
}

// Finish masks the report and puts it in order, once the gate has filled it.
func (r *Report) Finish() {
	r.maskMessages()
	finding.Sort(r.Findings)
	r.Problems = finding.SortProblems(r.Problems)

	r.Summary.Findings, r.Summary.Warnings = len(r.Findings), 0
	for _, f := range r.Findings {
		if f.Advisory {
			r.Summary.Warnings++
		}
	}
}

// Relative gives copies of the findings whose paths are relative to base, with
// forward slashes. The result is never nil.
func (r *Report) Relative(base string) []finding.Finding {
	findings := append([]finding.Finding{}, r.Findings...)
	for i := range findings {
		f := &findings[i]
		f.Severity = cmp.Or(f.Severity, finding.Error)
		f.Place, f.Related = relative(base, f.Place), slices.Clone(f.Related)
		for j := range f.Related {
			f.Related[j].Place = relative(base, f.Related[j].Place)
		}
	}
	return findings
}

// RelativeProblems is Relative for the problems.
func (r *Report) RelativeProblems(base string) []finding.Problem {
	problems := append([]finding.Problem{}, r.Problems...)
	for i := range problems {
		problems[i].Place = relative(base, problems[i].Place)
	}
	return problems
}

func relative(base string, p finding.Place) finding.Place {
	if p.File != "" {
		p.File = source.Rel(base, p.File)
	}
	return p
}
