package lsp

import (
	"cmp"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/report/help"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A view is what the editor shows of one package. It is replaced, and never changed.
type view struct {
	*engine.Checked
	// items has the diagnostics, by the path of their file.
	items map[string][]item
	// errors are those that the user has been shown.
	errors  []string
	watched []string
}

// An item is a diagnostic, with its finding and the text in which that was found.
type item struct {
	diagnostic
	finding finding.Finding
	text    *text
	// found is the range in that text. earlier is set if an earlier check found it.
	found   span
	earlier bool
	// hidden is set while its code is changed.
	hidden bool
}

// A viewMaker reads each file of a view once.
type viewMaker struct {
	*round
	*view
	texts map[string]*text
}

// newView shows the outcome of a check. Where a rule has not run, what it found before stays.
func (r *round) newView(checked *engine.Checked, old *view, quick bool) *view {
	old = cmp.Or(old, &view{})
	m := &viewMaker{r, &view{Checked: checked, items: map[string][]item{}, errors: old.errors}, map[string]*text{}}
	m.watched = slices.Concat(checked.Settings, []string{checked.Report.Root})

	for _, f := range checked.Report.Findings {
		m.add(f, severityOf(f))
	}
	for _, f := range checked.Hints {
		m.add(f, severityHint)
	}
	if !quick {
		m.addProblems(checked.Report.Problems, old.errors)
	}

	if quick || len(checked.Report.Problems) > 0 {
		for path, items := range old.items {
			m.keep(path, items, quick)
		}
	}
	return m.view
}

func severityOf(f finding.Finding) int {
	return report.Level(f, severityError, severityWarning, severityInformation)
}

func (m *viewMaker) text(path string) *text {
	if m.texts[path] == nil {
		m.texts[path] = m.textOf(path)
	}
	return m.texts[path]
}

func (m *viewMaker) add(f finding.Finding, severity int) {
	text := m.text(f.File)
	d := diagnostic{Range: text.span(f.Place, f.End), Severity: severity, Code: f.Rule, Source: "qualitygate", Message: f.Message}
	if url := help.For(f.Rule).URL; url != "" {
		d.CodeDescription = object{"href": url}
	}
	for _, place := range f.Related {
		place.Place = cmp.Or(place.Place, f.Place)
		d.Related = append(d.Related, related{location{uriFor(m.docs, place.File), m.text(place.File).span(place.Place, finding.Place{})}, place.Message})
	}
	m.items[f.File] = append(m.items[f.File], item{diagnostic: d, finding: f, text: text, found: d.Range})
}

// problemRule is the code of a diagnostic for what could not be checked.
const problemRule = "error"

// addProblems shows each problem once for as long as it lasts. Those of code that does not
// compile come and go as the user types, and only go to the log.
func (m *viewMaker) addProblems(problems []finding.Problem, shown []string) {
	m.errors = nil
	for _, p := range problems {
		m.errors = append(m.errors, p.Error())
		ofCode := filepath.Ext(p.File) == ".go" || strings.Contains(p.Message, driver.NotAnalysed)
		if p.File != "" && !ofCode {
			m.add(finding.Finding{Rule: problemRule, Place: p.Place, Message: p.Message}, severityError)
			m.watched = append(m.watched, p.File)
		}

		switch {
		case slices.Contains(shown, p.Error()):
		case ofCode:
			m.log("could not check: " + p.Error())
		default:
			m.show(p.Error())
		}
	}
}

// keep takes over the earlier items of a file, of the rules that have not run on it.
func (m *viewMaker) keep(path string, items []item, quick bool) {
	edits := map[*text][]textEdit{}
	fresh := m.items[path]
	for _, it := range items {
		if it.Severity == severityHint || m.Ran(it.Code, path) || it.Code == problemRule && !quick {
			continue
		}
		if edits[it.text] == nil {
			edits[it.text] = it.text.edits(m.text(path).content)
		}

		moved, unchanged := follow(it.found, edits[it.text])
		it.Range, it.earlier, it.hidden = moved, true, !unchanged
		if !slices.ContainsFunc(fresh, func(other item) bool { return reflect.DeepEqual(other.diagnostic, it.diagnostic) }) {
			m.items[path] = append(m.items[path], it)
		}
	}
}

// shown gives the items of a file that are not hidden, in order.
func (v *view) shown(path string) []item {
	items := slices.DeleteFunc(slices.Clone(v.items[path]), func(it item) bool { return it.hidden })
	slices.SortStableFunc(items, func(a, b item) int { return a.Range.Start.Line - b.Range.Start.Line })
	return items
}

// publish replaces the view of a package. It is called with the state locked.
func (r *round) publish(dir string, v *view) {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(v.items)), maps.Keys(cmp.Or(r.views[dir], v).items))
	for _, doc := range r.docs {
		if filepath.Dir(doc.path) == dir {
			paths = append(paths, doc.path)
		}
	}
	r.views[dir] = v

	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		diagnostics := []diagnostic{}
		for _, it := range v.shown(path) {
			diagnostics = append(diagnostics, it.diagnostic)
		}
		params := object{"uri": uriFor(r.docs, path), "diagnostics": diagnostics}
		if doc := find(r.docs, path); doc != nil {
			params["version"] = doc.version
		}
		r.notify("textDocument/publishDiagnostics", params)
	}
}

// file gives the checked file that has a document's text, or nil.
func (v *view) file(doc *document) *source.File {
	if v == nil || v.Set == nil || string(v.Set.Snapshot.Overlay[doc.path]) != doc.content {
		return nil
	}
	return v.Set.Selected[0].File(doc.path)
}
