package report

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report/help"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// GitHub rejects a whole file that has more results, or more places in one.
const (
	maxResults = 25000
	maxRelated = 1000
)

// writeSARIF writes SARIF 2.1.0.
func writeSARIF(out *bytes.Buffer, r *Report, _ Style) error {
	entries := r.entries()
	if over := len(entries) - maxResults; over > 0 {
		entries = entries[:maxResults]
		r.warn(fmt.Sprintf("the sarif report leaves out %s: code scanning takes at most %d", spelling.Count(over, "finding"), maxResults))
	}

	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "qualitygate", Rules: []sarifRule{}}
	if r.Category != "" {
		// Without the last slash, GitHub takes the last element for the name of the run.
		run.AutomationDetails = &sarifAutomation{ID: strings.TrimSuffix(r.Category, "/") + "/"}
	}
	invocation := sarifInvocation{ExecutionSuccessful: r.ExitCode() != Unchecked, ExitCode: r.ExitCode(), Notifications: []sarifNotification{}}

	files := newSources(source.Top(r.Root))
	indexes := map[string]int{}
	for _, e := range entries {
		if _, listed := indexes[e.Rule]; !listed {
			indexes[e.Rule] = len(indexes)
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, newSARIFRule(e.Rule))
		}
		result := newSARIFResult(e, indexes[e.Rule], files)
		result.Fixes = r.sarifFixes(e.Fixes, files)
		run.Results = append(run.Results, result)
		if e.Rule == errorRule {
			invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifText(e.headline())})
		}
	}
	for _, warning := range r.cautions() {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifText(warning)})
	}
	run.Invocations = []sarifInvocation{invocation}

	return encodeJSON(out, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func newSARIFRule(name string) sarifRule {
	page := help.For(name)
	summary := cmp.Or(page.Summary, map[string]string{
		errorRule:   "The gate could not check something, so it does not pass.",
		failureRule: "The gate failed for a reason that has no place in the source.",
	}[name], name)
	text := cmp.Or(page.Markdown, summary)

	rule := sarifRule{
		ID: name, ShortDescription: sarifMessage{Text: summary}, FullDescription: sarifMessage{Text: summary},
		Help: sarifMessage{Text: text, Markdown: text}, HelpURI: page.URL,
	}
	rule.DefaultConfiguration.Level = "error"
	return rule
}

func newSARIFResult(e entry, ruleIndex int, files sources) sarifResult {
	text := sarifEscape(strings.TrimSuffix(e.Message+"\n"+e.Remedy, "\n"))
	related := []sarifLocation{}
	for i, place := range e.Related[:min(len(e.Related), maxRelated)] {
		related = append(related, sarifLocation{ID: i + 1, Message: new(sarifText(place.Message)), Physical: sarifPlace(place.Place, files)})
		if !scored(e.Finding) { // GitHub shows only the places that the message links to
			text += fmt.Sprintf("\n[%s](%d)", braces.Replace(brackets.Replace(describe(place))), i+1)
		}
	}
	if over := len(e.Related) - maxRelated; over > 0 {
		text += fmt.Sprintf("\n%s left out", spelling.Count(over, "related place"))
	}

	location := sarifLocation{Physical: sarifPlace(e.Place, files)}
	if !e.placeless && e.End.File != "" {
		end := finding.Place{File: e.File, Line: e.End.Line, Column: e.End.Column}
		location.Physical.Region.EndLine, location.Physical.Region.EndColumn = end.Line, files.column(end)
	}
	if e.Symbol != "" {
		location.Logical = []sarifLogical{{Name: e.Symbol, FullyQualifiedName: strings.TrimPrefix(e.Package+"."+e.Symbol, ".")}}
	}
	return sarifResult{
		RuleID: e.Rule, RuleIndex: ruleIndex, Level: Level(e.Finding, "error", "warning", "note"), Message: sarifMessage{Text: text},
		Locations: []sarifLocation{location}, RelatedLocations: related,
		PartialFingerprints: map[string]string{"qualitygate/v1": e.fingerprint},
	}
}

func sarifPlace(p finding.Place, files sources) *sarifPhysical {
	if p.File == "" {
		return nil
	}
	region := sarifRegion{StartLine: max(p.Line, 1), StartColumn: files.column(p)}
	if p.EndLine > p.Line {
		region.EndLine = p.EndLine
	}
	return &sarifPhysical{ArtifactLocation: sarifFile(p.File), Region: region}
}

func sarifFile(path string) sarifArtifact {
	// A colon in the first segment would make it a scheme.
	return sarifArtifact{URI: strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A"), URIBaseID: "%SRCROOT%"}
}

// In a SARIF message {0} is a placeholder, and [a](b) a link.
var (
	braces   = strings.NewReplacer("{", "{{", "}", "}}")
	brackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

func sarifEscape(text string) string {
	if strings.Contains(text, "](") {
		text = brackets.Replace(text)
	}
	return braces.Replace(text)
}

func sarifText(text string) sarifMessage { return sarifMessage{Text: sarifEscape(text)} }
