package release

import "github.com/qualitygate/qualitygate/internal/finding"

// A Result is what one check learned. A check that also returns an error could
// not run, or not to its end.
type Result struct {
	// Findings get their rule from the check's name.
	Findings []finding.Finding
	// Detail says in a few words what was checked.
	Detail string
	// Notes are shown above the table. Like Warnings, they fail nothing.
	Notes, Warnings []string
	// Allowed counts the findings that the config accepts.
	Allowed int
	// Skipped says that the user had the check stop short of a verdict.
	Skipped bool
}

// Add records a finding of the kind that metric names.
func (r *Result) Add(at finding.Place, metric, message, remedy string) {
	r.Findings = append(r.Findings, finding.Finding{Place: at, Metric: metric, Message: message, Remedy: remedy})
}
