package engine

import (
	"bytes"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/qualitygate/qualitygate/internal/contracts"
	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// changeClasses are in the order in which they are shown.
var changeClasses = []string{change.Breaking, change.Unclassified, change.Compatible}

// A contractsOutcome presents a check or an update.
type contractsOutcome struct {
	*contracts.Result
	update bool
	// accept is the command that accepts the changes.
	accept string
}

var contractsFields = report.DeclareFields[contractsField]()

type contractsField struct {
	Contracts contractsJSON `json:"contracts"`
}

// contractsJSON is the gate's own field of the JSON report.
type contractsJSON struct {
	Names   []string `json:"names"`
	Written []string `json:"written"`
	Removed []string `json:"removed"`
	// Accepted are the changes that an update wrote down.
	Accepted []finding.Finding `json:"accepted"`
	Since    *contracts.Since  `json:"since,omitempty"`
}

// acceptCommand gives the update that matches this check.
func (j *job) acceptCommand(names []string) string {
	words := []string{"qualitygate contracts --update"}
	if j.AllModules {
		words = append(words, "--all-modules")
	}
	if j.Config != "" {
		config, _ := syntax.Quote(j.Config, syntax.LangBash) // only a NUL fails, which no argument has
		words = append(words, "--config", config)
	}
	return strings.Join(append(words, names...), " ")
}

func (o contractsOutcome) fill(r *report.Report, changelog string) {
	finding.Sort(o.Changes)
	data := contractsJSON{Names: append([]string{}, o.Contracts...), Written: relativePaths(r.Root, o.Written),
		Removed: relativePaths(r.Root, o.Removed), Accepted: []finding.Finding{}}
	if o.update {
		data.Accepted = relativeChanges(r.Root, o.Changes)
		for _, path := range relativePaths(r.Dir, o.Written) {
			r.Notes = append(r.Notes, "wrote "+report.Inline(path))
		}
		for _, path := range relativePaths(r.Dir, o.Removed) {
			r.Notes = append(r.Notes, "removed "+report.Inline(path))
		}
	} else {
		for _, f := range o.Changes {
			f.Remedy = "if this is intended, run `" + o.accept + "` and commit the snapshot"
			r.Findings = append(r.Findings, f)
		}
	}

	if o.Since != nil {
		data.Since = new(*o.Since)
		data.Since.Changes = relativeChanges(r.Root, o.Since.Changes)
		if o.Since.ChangelogStale {
			r.Failures = append(r.Failures, fmt.Sprintf("contracts have changed since %s, and the changelog has not: describe the changes in %s", o.Since.Ref, changelog))
		}
	}

	r.Warnings, r.Summary.Packages, r.Verdict = append(r.Warnings, o.Warnings...), o.Packages, o.verdict()
	contractsFields.Set(r, contractsField{data})
	r.Formats = map[string]report.Format{"text": o.text}
}

func relativePaths(base string, paths []string) []string {
	relative := []string{}
	for _, path := range paths {
		relative = append(relative, source.Rel(base, path))
	}
	return relative
}

func relativeChanges(base string, changes []finding.Finding) []finding.Finding {
	return (&report.Report{Findings: changes}).Relative(base)
}

func (o contractsOutcome) verdict() string {
	all := spelling.Count(len(o.Contracts), "contract")
	switch {
	case o.update && o.Written == nil && o.Removed == nil:
		return "no snapshot was changed"
	case len(o.Contracts) == 0:
		return "no contract was compared"
	case o.update:
		return fmt.Sprintf("%s written, %d removed", spelling.Count(len(o.Written), "snapshot"), len(o.Removed))
	}
	return countChanges(o.Changes) + " in " + all + " (" + strings.Join(o.Contracts, ", ") + ")"
}

func countChanges(changes []finding.Finding) string {
	counts := map[string]int{}
	for _, f := range changes {
		counts[f.Change]++
	}

	var parts []string
	for _, class := range changeClasses {
		if counts[class] > 0 {
			parts = append(parts, spelling.Count(counts[class], class+" change"))
		}
	}

	if parts == nil {
		return "no changes"
	}
	return strings.Join(parts, ", ")
}

func (o contractsOutcome) text(out *bytes.Buffer, r *report.Report, style report.Style) error {
	if o.update {
		writeChanges(out, relativeChanges(r.Dir, o.Changes), style)
		return nil
	}

	if len(r.Findings) > 0 {
		writeChanges(out, r.Relative(r.Dir), style)
		writeSnapshotDiff(out, o.Diff, style)
		fmt.Fprintf(out, "\nTo accept these changes: %s\n", style.Bold(o.accept))
	}

	if s := o.Since; s != nil {
		if out.Len() > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "Since %s: %s\n", report.Inline(s.Ref), countChanges(s.Changes))
		writeChanges(out, relativeChanges(r.Dir, s.Changes), style)
		fmt.Fprintln(out, style.Bold(bumpAdvice(s)))
	}
	return nil
}

func writeChanges(out *bytes.Buffer, changes []finding.Finding, style report.Style) {
	paint := map[string]func(string) string{change.Breaking: style.Red, change.Unclassified: style.Yellow, change.Compatible: style.Green}
	for _, class := range changeClasses {
		for _, f := range changes {
			if f.Change == class {
				fmt.Fprintf(out, "%s %s %s %s\n", style.Bold(report.Inline(f.Location())+":"), paint[class](class+":"),
					report.Inline(f.Message), style.Faint("("+f.Rule+")"))
			}
		}
	}
}

func writeSnapshotDiff(out *bytes.Buffer, diff string, style report.Style) {
	if diff != "" {
		fmt.Fprintln(out)
	}
	paint := map[byte]func(string) string{'-': style.Red, '+': style.Green, '@': style.Faint}
	for line := range strings.Lines(diff) {
		text := report.Inline(strings.TrimSuffix(line, "\n"))
		if colour := paint[line[0]]; colour != nil {
			text = colour(text)
		}
		fmt.Fprintln(out, text)
	}
}

func bumpAdvice(s *contracts.Since) string {
	if s.Bump == contracts.UnknownBump {
		return "The version of the next release depends on the unclassified changes"
	}

	advice := "The next release needs a " + s.Bump + " version"
	if s.Next != "" {
		advice += ": " + s.Next + ", after " + s.Version
	}
	if s.NextModule != "" {
		advice += ", with the module path " + s.NextModule
	}
	return advice
}
