package render

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Report gives the verdict of a run as every gate does, with the run's formats.
func Report(run *record.Run) *report.Report {
	r := &report.Report{Gate: "run", Root: run.Request.Dir, Dir: run.Request.Dir}
	for _, text := range run.Errors {
		r.AddError(errors.New(text))
	}
	r.Warnings = slices.Clone(run.Warnings)

	counts := map[record.State]int{record.Passed: 0, record.Failed: 0, record.Skipped: 0, record.Stopped: 0, record.Pending: 0, record.Running: 0}
	for _, lane := range run.Lanes {
		addLane(r, run, lane)
		for _, s := range lane.Steps {
			counts[s.State]++
		}
	}
	addOutcome(r, run)
	r.Verdict = verdict(run, counts)

	runFields.Set(r, runJSON{describe(run), counts, run.Lanes})
	r.Formats = map[string]report.Format{
		"junit": func(out *bytes.Buffer, r *report.Report, _ report.Style) error { return junit(out, run, r) },
		"text": func(out *bytes.Buffer, _ *report.Report, style report.Style) error {
			return (&Text{Out: out, Style: style}).Finish(run)
		},
	}
	return r
}

// Refusal is the report of a run that could not start.
func Refusal(err error, dir string) *report.Report {
	r := &report.Report{Gate: "run", Root: dir, Dir: dir}
	r.AddError(err)
	refusalFields.Set(r, refusalJSON{State: record.Blocked, Lanes: []*record.Lane{}})
	r.Formats = map[string]report.Format{
		"junit": func(out *bytes.Buffer, r *report.Report, _ report.Style) error { return junit(out, &record.Run{}, r) },
	}
	return r
}

func addLane(r *report.Report, run *record.Run, lane *record.Lane) {
	for _, reason := range lane.Reasons {
		switch text := fmt.Sprintf("lane %s: %s", lane.Title(), reason); {
		case lane.State == record.Skipped:
		case lane.Advisory:
			r.Warnings = append(r.Warnings, "advisory "+text)
		case lane.State == record.Blocked:
			r.AddError(errors.New(text))
		default:
			r.Failures = append(r.Failures, text)
		}
	}

	for _, s := range slices.Concat(lane.Steps, lane.Cleanup) {
		text := fmt.Sprintf("lane %s, %s: ", lane.Title(), report.Inline(label(s)))
		r.Warnings = append(r.Warnings, warnings(text, s)...)
		switch text += strings.Join(s.Reasons, "; "); {
		case s.State != record.Failed:
		case s.Advisory || lane.Advisory:
			r.Warnings = append(r.Warnings, text+" (advisory)")
		default:
			r.Failures = append(r.Failures, text)
		}
	}

	if lane.Sandbox != "" {
		r.Notes = append(r.Notes, fmt.Sprintf("the sandbox of %s is kept in %s", lane.Title(), strings.TrimPrefix(run.Request.Remote+":"+lane.Sandbox, ":")))
	}
}

// warnings gives what failed nothing in a step: notes, and advisory cases that failed.
func warnings(prefix string, s *record.Step) (texts []string) {
	for _, note := range s.Notes {
		texts = append(texts, prefix+note)
	}
	for _, c := range s.Cases {
		text := prefix + report.Inline(label(c)) + ": "
		if texts = append(texts, warnings(text, c)...); c.State == record.Failed && c.Advisory {
			texts = append(texts, text+strings.Join(c.Reasons, "; ")+" (advisory)")
		}
	}
	return texts
}

// addOutcome adds what concerns the run as a whole.
func addOutcome(r *report.Report, run *record.Run) {
	if run.Results != "" {
		r.Notes = append(r.Notes, "results are in "+run.Results)
	}
	switch {
	case run.State == record.Stopped || run.State == record.Killed:
		r.AddError(fmt.Errorf("the run was %s: go on with `qualitygate runs resume %s`", run.State, run.ID))
	case run.Empty() && run.Request.FailOnEmpty:
		r.Failures = append(r.Failures, "no step is selected")
	case run.Empty():
		r.Warnings = append(r.Warnings, "no step is selected: add --fail-on-empty to fail on that")
	}
}

func verdict(run *record.Run, counts map[record.State]int) string {
	parts := []string{spelling.Count(counts[record.Passed], "step") + " passed"}
	for _, state := range []record.State{record.Failed, record.Skipped, record.Stopped, record.Running, record.Pending} {
		if n := counts[state]; n > 0 {
			parts = append(parts, strings.Replace(fmt.Sprint(n, " ", state), "pending", "not run", 1))
		}
	}
	return fmt.Sprintf("%s in %s (run %s)", strings.Join(parts, ", "), duration(run.Seconds), run.ID)
}
