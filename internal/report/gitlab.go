package report

import "bytes"

type gitlabIssue struct {
	CheckName   string `json:"check_name"`
	Description string `json:"description"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

// writeGitLab writes a Code Quality report.
func writeGitLab(out *bytes.Buffer, r *Report, _ Style) error {
	issues := []gitlabIssue{}
	for _, e := range r.entries() {
		issue := gitlabIssue{CheckName: e.Rule, Description: e.Message, Fingerprint: e.fingerprint, Severity: Level(e.Finding, "major", "minor", "info")}
		if e.Rule == errorRule || e.Rule == failureRule {
			issue.Severity = "blocker"
		}
		issue.Location.Path = e.File
		issue.Location.Lines.Begin, issue.Location.Lines.End = e.Line, max(e.EndLine, e.Line)
		issues = append(issues, issue)
	}
	return encodeJSON(out, issues)
}
