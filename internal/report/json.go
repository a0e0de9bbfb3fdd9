package report

import (
	"bytes"
	"encoding/json"
	"maps"
)

// jsonVersion changes only if a field is removed or changes its meaning.
const jsonVersion = 1

func writeJSON(out *bytes.Buffer, r *Report, _ Style) error {
	fields := map[string]any{
		"version":  jsonVersion,
		"gate":     r.Gate,
		"pass":     r.ExitCode() == Passed,
		"findings": r.Relative(r.Root),
		"errors":   r.RelativeProblems(r.Root),
		"failures": append([]string{}, r.Failures...),
		"warnings": append([]string{}, r.Warnings...),
		"summary":  r.Summary,
	}
	maps.Copy(fields, r.Fields)
	return encodeJSON(out, fields)
}

func encodeJSON(out *bytes.Buffer, value any) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	out.Write(bytes.ReplaceAll(data.Bytes(), []byte(logCommand), []byte(`##\u005b`)))
	return err
}
