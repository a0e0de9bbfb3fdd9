package report

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"slices"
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

// An object is a JSON object of a format that someone else defines.
type object = map[string]any

// writeSARIF writes SARIF 2.1.0.
func writeSARIF(out *bytes.Buffer, r *Report, _ Style) error {
	entries := r.entries()
	if over := len(entries) - maxResults; over > 0 {
		entries = entries[:maxResults]
		r.warn(fmt.Sprintf("the sarif report leaves out %s: code scanning takes at most %d", spelling.Count(over, "finding"), maxResults))
	}
	files := newSources(source.Top(r.Root))
	var names []string
	rules, results, notifications := []object{}, []object{}, []object{}
	for _, e := range entries {
		if !slices.Contains(names, e.Rule) {
			names, rules = append(names, e.Rule), append(rules, sarifRule(e.Rule))
		}
		result := sarifResult(e, files)
		result["ruleIndex"] = slices.Index(names, e.Rule)
		results = append(results, result)
		if e.Rule == errorRule {
			notifications = append(notifications, object{"level": "error", "message": sarifText(e.headline())})
		}
	}
	for _, warning := range r.cautions() {
		notifications = append(notifications, object{"level": "warning", "message": sarifText(warning)})
	}
	return encodeJSON(out, object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": "qualitygate", "rules": rules}},
			// An upload replaces the last one of its category, which must not be another gate's.
			"automationDetails": object{"id": "qualitygate/" + r.Gate + "/"},
			"columnKind":        "utf16CodeUnits",
			"results":           results,
			"invocations": []object{{
				"executionSuccessful":        r.ExitCode() != Unchecked,
				"exitCode":                   r.ExitCode(),
				"toolExecutionNotifications": notifications,
			}},
		}},
	})
}

func sarifRule(name string) object {
	page := help.For(name)
	summary := cmp.Or(page.Summary, map[string]string{
		errorRule:   "The gate could not check something, so it does not pass.",
		failureRule: "The gate failed for a reason that has no place in the source.",
	}[name], name)
	text := cmp.Or(page.Markdown, summary)
	rule := object{
		"id":                   name,
		"shortDescription":     object{"text": summary},
		"fullDescription":      object{"text": summary},
		"help":                 object{"text": text, "markdown": text},
		"defaultConfiguration": object{"level": "error"},
	}
	if page.URL != "" {
		rule["helpUri"] = page.URL
	}
	return rule
}

func sarifResult(e entry, files sources) object {
	text := sarifEscape(strings.TrimSuffix(e.Message+"\n"+e.Remedy, "\n"))
	related := []object{}
	for i, place := range e.Related[:min(len(e.Related), maxRelated)] {
		location := sarifLocation(place.Place, files)
		location["id"], location["message"] = i+1, sarifText(place.Message)
		related = append(related, location)
		if !scored(e.Finding) { // GitHub shows only the places that the message links to
			text += fmt.Sprintf("\n[%s](%d)", braces.Replace(brackets.Replace(describe(place))), i+1)
		}
	}
	if over := len(e.Related) - maxRelated; over > 0 {
		text += fmt.Sprintf("\n%s left out", spelling.Count(over, "related place"))
	}
	location := sarifLocation(e.Place, files)
	if e.Symbol != "" {
		location["logicalLocations"] = []object{{"name": e.Symbol, "fullyQualifiedName": strings.TrimPrefix(e.Package+"."+e.Symbol, ".")}}
	}
	return object{
		"ruleId":              e.Rule,
		"level":               "error",
		"message":             object{"text": text},
		"locations":           []object{location},
		"relatedLocations":    related,
		"partialFingerprints": object{"qualitygate/v1": e.fingerprint},
	}
}

func sarifLocation(p finding.Place, files sources) object {
	if p.File == "" {
		return object{}
	}
	region := object{"startLine": max(p.Line, 1)}
	if column := files.column(p); column > 0 {
		region["startColumn"] = column
	}
	if p.EndLine > p.Line {
		region["endLine"] = p.EndLine
	}
	// A colon in the first segment would make it a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: p.File}).EscapedPath(), ":", "%3A")
	return object{"physicalLocation": object{"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}}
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

func sarifText(text string) object { return object{"text": sarifEscape(text)} }
