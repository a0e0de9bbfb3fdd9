package report

import (
	"bytes"
	"encoding/json"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// jsonVersion changes only if a field is removed or changes its meaning.
const jsonVersion = 1

// commonJSON has the fields of every gate's report.
type commonJSON struct {
	Version  int               `json:"version"`
	Gate     string            `json:"gate"`
	Pass     bool              `json:"pass"`
	Findings []finding.Finding `json:"findings"`
	Errors   []finding.Problem `json:"errors"`
	Failures []string          `json:"failures"`
	Warnings []string          `json:"warnings"`
	Summary  Summary           `json:"summary"`
}

func writeJSON(out *bytes.Buffer, r *Report, _ Style) error {
	common := commonJSON{
		Version: jsonVersion, Gate: r.Gate, Pass: r.ExitCode() == Passed, Summary: r.Summary,
		Findings: r.Relative(r.Root), Errors: r.RelativeProblems(r.Root),
		Failures: append([]string{}, r.Failures...), Warnings: append([]string{}, r.Warnings...),
	}

	merged := map[string]json.RawMessage{}
	for _, part := range append([]any{common}, r.fields...) {
		var data bytes.Buffer
		if err := encodeJSON(&data, part); err != nil {
			return err
		}
		if err := json.Unmarshal(data.Bytes(), &merged); err != nil {
			return err
		}
	}
	return encodeJSON(out, merged)
}

func encodeJSON(out *bytes.Buffer, value any) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out.Write(bytes.ReplaceAll(data.Bytes(), []byte(logCommand), []byte(`##\u005b`)))
	return nil
}
