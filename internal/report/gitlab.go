package report

import "bytes"

// writeGitLab writes a Code Quality report.
func writeGitLab(out *bytes.Buffer, r *Report, _ Style) error {
	issues := []object{}
	for _, e := range r.entries() {
		severity := "major"
		if e.Rule == errorRule || e.Rule == failureRule {
			severity = "blocker"
		}
		issues = append(issues, object{
			"check_name":  e.Rule,
			"description": e.Message,
			"fingerprint": e.fingerprint,
			"severity":    severity,
			"location":    object{"path": e.File, "lines": object{"begin": e.Line, "end": max(e.EndLine, e.Line)}},
		})
	}
	return encodeJSON(out, issues)
}
