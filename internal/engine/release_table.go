package engine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/alerts"
	"github.com/qualitygate/qualitygate/internal/release/downstream"
	"github.com/qualitygate/qualitygate/internal/release/pack"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A releaseStatus is the outcome of a check, in the table and in JSON.
type releaseStatus string

const (
	checkPassed  releaseStatus = "passed"
	checkFailed  releaseStatus = "failed"
	checkSkipped releaseStatus = "skipped"
	checkNotRun  releaseStatus = "could not run"
)

type releaseRow struct {
	Name     string        `json:"name"`
	Status   releaseStatus `json:"status"`
	Findings int           `json:"findings"`
	Detail   string        `json:"detail"`
}

var releaseFields = report.DeclareFields[releaseJSON]()

// releaseJSON has the table, and the data of the checks that give any.
type releaseJSON struct {
	Checks     []releaseRow         `json:"checks"`
	Pack       []pack.Archive       `json:"pack,omitempty"`
	Contract   *contracts.Since     `json:"contract,omitempty"`
	Downstream []downstream.Outcome `json:"downstream,omitempty"`
	Alerts     *alerts.Open         `json:"alerts,omitempty"`
}

// record puts a check's result in the report, and gives its row. The report
// masks its messages. Names and data are masked here, since only this gate says
// that they are secret.
func (r *releaseRun) record(name string, result release.Result, err error) releaseRow {
	mask := r.scanner().Mask
	findings := result.Findings
	if name != "contract" { // whose findings are about the module, wherever they are placed
		findings = r.without(r.opts.Exclude, findings)
	}
	for _, f := range findings {
		f.Rule, f.File, f.Package, f.Symbol = name, r.maskPath(f.File), mask(f.Package), mask(f.Symbol)
		for i, related := range f.Related {
			f.Related[i].File, f.Related[i].Symbol = r.maskPath(related.File), mask(related.Symbol)
		}
		r.report.Findings = append(r.report.Findings, f)
	}
	for _, p := range finding.Problems(err) {
		p.File, p.Message = r.maskPath(p.File), name+": "+p.Message
		r.report.AddError(p)
	}
	for _, note := range result.Notes {
		r.report.Notes = append(r.report.Notes, name+": "+note)
	}
	r.report.Warnings = append(r.report.Warnings, result.Warnings...)
	r.report.Summary.Suppressed += result.Allowed

	row := releaseRow{Name: name, Status: checkPassed, Findings: len(findings), Detail: mask(result.Detail)}
	if result.Skipped {
		row.Status = checkSkipped
	}
	if len(findings) > 0 {
		row.Status, row.Detail = checkFailed, strings.TrimSuffix(spelling.Count(len(findings), "finding")+"; "+row.Detail, "; ")
	}
	if err != nil {
		row.Status, row.Detail = checkNotRun, cmp.Or(row.Detail, "see the error above")
	}
	return row
}

// maskPath leaves the root alone, since reports cut it off.
func (r *releaseRun) maskPath(file string) string {
	rel := source.Rel(r.set.Root, file)
	if masked := r.scanner().Mask(rel); masked != rel {
		return filepath.Join(r.set.Root, masked)
	}
	return file
}

// conclude ends the report with the table.
func (r *releaseRun) conclude(rows []releaseRow) {
	r.warnUnmatched("release.exclude", r.opts.Exclude)
	if r.tree.Untracked && slices.ContainsFunc(rows[:2], func(row releaseRow) bool { return row.Status != checkSkipped }) { // sanitize and docs
		r.report.Notes = append(r.report.Notes, "git tracks no file here, so the files on disk were read")
	}

	r.scanner().MaskAll(&r.data)
	r.data.Checks = rows
	releaseFields.Set(r.report, r.data)
	counts := map[releaseStatus]int{}
	for _, row := range rows {
		counts[row.Status]++
		r.report.Notes = append(r.report.Notes, strings.TrimSpace(fmt.Sprintf("%-11s %-14s %s", row.Name, row.Status, row.Detail)))
	}

	var parts []string
	for _, status := range []releaseStatus{checkPassed, checkFailed, checkNotRun, checkSkipped} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}

	r.report.Verdict = strings.Join(parts, ", ")
	summary := r.report.Summary
	aside := []string{spelling.Count(summary.Suppressed, "finding") + " allowed", spelling.Count(summary.Excluded, "file") + " excluded"}
	if aside = slices.DeleteFunc(aside, func(text string) bool { return strings.HasPrefix(text, "0 ") }); len(aside) > 0 {
		r.report.Verdict += " (" + strings.Join(aside, ", ") + ")"
	}
}
