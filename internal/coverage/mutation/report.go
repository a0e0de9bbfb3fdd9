package mutation

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/trial"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Formats are those that only this gate has.
var Formats = []string{"stryker"}

var fields = report.DeclareFields[mutationJSON]()

type mutationJSON struct {
	Mutants   countsJSON     `json:"mutants"`
	Survivors []survivorJSON `json:"survivors"`
	// KillNothing has the tests that reach mutants and kill none.
	KillNothing []testJSON `json:"testsThatKillNothing"`
}

type countsJSON struct {
	Total     int `json:"total"`
	Killed    int `json:"killed"`
	Survived  int `json:"survived"`
	Uncovered int `json:"uncovered"`
	Ignored   int `json:"ignored"`
}

type survivorJSON struct {
	ID string `json:"id"`
	finding.Place
	Symbol string      `json:"symbol"`
	Kind   mutant.Kind `json:"kind"`
	Before string      `json:"before"`
	After  string      `json:"after"`
	Tests  []testJSON  `json:"tests"`
}

type testJSON struct {
	Package string `json:"package"`
	Test    string `json:"test"`
}

func testsJSON(tests []record.Test) []testJSON {
	list := []testJSON{}
	for _, test := range tests {
		importPath, name := test.Split()
		list = append(list, testJSON{importPath, name})
	}
	return list
}

// Summarize puts the counts and all survivors into a report, and gives the report its formats.
// The report must have its Mask.
func (r *Result) Summarize(rep *report.Report) {
	survivors := r.With(trial.Survived)
	counts := countsJSON{len(r.Mutants), len(r.With(trial.Killed)), len(survivors), len(r.With(trial.Uncovered)), len(r.With(trial.Ignored))}
	j := mutationJSON{Mutants: counts, Survivors: []survivorJSON{}, KillNothing: testsJSON(r.Idle)}
	for _, m := range survivors {
		place := m.Place()
		place.File = source.Rel(rep.Root, place.File)
		j.Survivors = append(j.Survivors, survivorJSON{m.ID, place, m.Symbol, m.Kind, rep.Mask(m.Before), rep.Mask(m.After), testsJSON(r.Verdict(m).Tests)})
	}
	fields.Set(rep, j)

	for _, test := range r.Idle {
		rep.Warnings = append(rep.Warnings, spellTests([]record.Test{test}, nil)+" reaches mutants and kills none")
	}
	rep.Summary.Packages, rep.Summary.Files = len(r.Scope.Set.Selected), len(r.Scope.Files)
	rep.Summary.Generated, rep.Summary.Excluded, rep.Summary.Suppressed = len(r.Scope.Generated), len(r.Scope.Excluded), counts.Ignored
	for _, f := range r.Scope.Files {
		if !r.Build.Files[f.File].Built {
			rep.Summary.Unbuilt++
		}
	}

	rep.Verdict = r.headline(counts, rep.Summary.Unbuilt)
	rep.Formats = map[string]report.Format{"stryker": r.stryker}
}

func (r *Result) headline(counts countsJSON, unbuilt int) string {
	score := r.Score(r.Mutants)
	text := fmt.Sprintf("mutation score %s: %d of %s killed, %d survived", score, score.Covered, spelling.Count(score.Total, "covered mutant"), counts.Survived)
	if score.Total == 0 {
		text = "no mutant is covered"
	}

	var aside []string
	for _, left := range []struct {
		n    int
		text string
	}{
		{counts.Uncovered, fmt.Sprint(counts.Uncovered, " uncovered")},
		{counts.Ignored, fmt.Sprint(counts.Ignored, " ignored")},
		{unbuilt, spelling.Count(unbuilt, "file") + " unbuilt"},
	} {
		if left.n > 0 {
			aside = append(aside, left.text)
		}
	}
	if aside != nil {
		text += " (" + strings.Join(aside, ", ") + ")"
	}
	return text
}

// ShowDiff has the text report print the plan's one mutant as a patch.
func (p *Plan) ShowDiff(rep *report.Report) {
	m := p.Mutants[0]
	rep.Verdict = fmt.Sprintf("mutant %s: %s", m.ID, m.Change())
	rep.Formats = map[string]report.Format{"text": func(out *bytes.Buffer, _ *report.Report, _ report.Style) error {
		out.WriteString(m.Diff(source.Top(rep.Root)))
		return nil
	}}
}
