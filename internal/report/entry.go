package report

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Problems and failures appear under these rules in formats that have only
// findings, so that an empty list always means a pass.
const (
	errorRule   = "error"
	failureRule = "failure"
)

// An entry is a problem, a failure or a finding as a CI platform wants it: at a
// line of a file, with paths relative to the repository.
type entry struct {
	finding.Finding
	// placeless says that the place is a stand-in.
	placeless   bool
	fingerprint string
}

// entries lists every reason for the gate not to pass, the gravest first, and the
// findings that are only warnings.
func (r *Report) entries() []entry {
	base := source.Top(r.Root)
	var all []finding.Finding
	for _, p := range r.RelativeProblems(base) {
		all = append(all, finding.Finding{Rule: errorRule, Place: p.Place, Message: "could not check: " + p.Message})
	}
	for _, failure := range r.Failures {
		all = append(all, finding.Finding{Rule: failureRule, Message: failure})
	}
	all = append(all, r.classed(base)...)

	entries := make([]entry, len(all))
	standIn := finding.Place{File: source.Rel(base, r.manifest()), Line: 1}
	seen := map[string]int{}
	for i, f := range all {
		e := entry{Finding: f, placeless: !filepath.IsLocal(f.File), fingerprint: r.fingerprint(f, seen)}
		if e.placeless {
			e.Message, e.Place = strings.TrimPrefix(f.Location()+": "+f.Message, ": "), standIn
		}
		e.Line = max(e.Line, 1)
		entries[i] = e
	}
	return entries
}

// fingerprint tells a finding from all others, of which seen counts those before it.
func (r *Report) fingerprint(f finding.Finding, seen map[string]int) string {
	id := r.Gate + "\x00" + identity(f)
	seen[id]++
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", id, seen[id])))
}

// classed is Relative for formats that have no field for the class of a contract's
// change, or for the targets of a finding. Those then stand in the message.
func (r *Report) classed(base string) []finding.Finding {
	findings := r.Relative(base)
	for i, f := range findings {
		findings[i].Message = strings.TrimPrefix(f.Change+": "+f.Message, ": ")
		if len(f.Targets) > 0 && len(f.Targets) < len(r.Summary.Targets) {
			findings[i].Message += " [" + strings.Join(f.Targets, ", ") + "]"
		}
	}
	return findings
}

// manifest gives the file that stands for the whole project.
func (r *Report) manifest() string {
	work := filepath.Join(r.Root, "go.work")
	if _, err := os.Stat(work); err == nil {
		return work
	}
	return filepath.Join(r.Root, "go.mod")
}

var number = regexp.MustCompile(`[0-9]+(\.[0-9]+)?`)

// identity is what stays of a finding when its code moves within the package, or
// its score changes. Findings that share one are told apart by their order.
func identity(f finding.Finding) string {
	message := strings.TrimSuffix(f.Message, " ["+strings.Join(f.Targets, ", ")+"]")
	file, message := f.File, number.ReplaceAllString(message, "0")
	if f.Package != "" && (f.Symbol != "" || f.Limit > 0 || f.Metric == "package") {
		file = ""
	}
	if f.Limit > 0 {
		message = "" // it also names what the score comes from, such as a clone's partner
	}
	return strings.Join([]string{f.Rule, f.Metric, f.Package, file, f.Symbol, message}, "\x00")
}

// scored reports whether a finding's related places are the increments of a
// score. They are many, and its remedy sums them up.
func scored(f finding.Finding) bool { return f.Rule == "complexity" }

// Level gives a format's own word for a finding's severity. A golangci-lint config
// may give any, so one that is not known counts as an error.
func Level[T any](f finding.Finding, failing, warning, note T) T {
	switch strings.ToLower(f.Severity) {
	case finding.Warning, "minor", "medium":
		return warning
	case "info", "note", "notice", "low", "ignore":
		return note
	default:
		return failing
	}
}

// headline is the entry in the words of the text format.
func (e entry) headline() string {
	if e.placeless {
		return e.Message
	}
	return e.Location() + ": " + e.Message
}

// details are the lines that belong under the message.
func (e entry) details() []string {
	var lines []string
	for _, related := range e.Related {
		if !scored(e.Finding) {
			lines = append(lines, Inline(describe(related)))
		}
	}
	if e.Remedy != "" {
		lines = append(lines, e.Remedy)
	}
	return lines
}

// describe spells a related place, which may be a remark without a file.
func describe(related finding.Related) string {
	return strings.TrimPrefix(related.Location()+": "+related.Message, ": ")
}

// verdict is the word for the exit code.
func (r *Report) verdict() string {
	return [...]string{"PASS", "FAIL", "COULD NOT CHECK"}[r.ExitCode()]
}
