package mutation

import (
	"bytes"
	"encoding/json"
	"go/token"
	"slices"
	"unicode/utf16"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/trial"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

// These follow version 2 of the mutation testing report schema.
type (
	strykerReport struct {
		SchemaVersion string                  `json:"schemaVersion"`
		Thresholds    map[string]int          `json:"thresholds"`
		Framework     map[string]string       `json:"framework"`
		Files         map[string]*strykerFile `json:"files"`
		TestFiles     map[string]strykerTests `json:"testFiles"`
	}
	strykerFile struct {
		Language string          `json:"language"`
		Source   string          `json:"source"`
		Mutants  []strykerMutant `json:"mutants"`
	}
	strykerMutant struct {
		ID          string                     `json:"id"`
		MutatorName mutant.Kind                `json:"mutatorName"`
		Description string                     `json:"description"`
		Replacement string                     `json:"replacement"`
		Location    map[string]strykerPosition `json:"location"`
		Status      string                     `json:"status"`
		CoveredBy   []record.Test              `json:"coveredBy,omitempty"`
	}
	strykerPosition struct {
		Line   int `json:"line"`
		Column int `json:"column"`
	}
	strykerTests struct {
		Tests []strykerTest `json:"tests"`
	}
	strykerTest struct {
		ID   record.Test `json:"id"`
		Name string      `json:"name"`
	}
)

var strykerStatuses = map[trial.Status]string{trial.Killed: "Killed", trial.Survived: "Survived", trial.Uncovered: "NoCoverage", trial.Ignored: "Ignored"}

func (r *Result) stryker(out *bytes.Buffer, rep *report.Report, _ report.Style) error {
	doc := strykerReport{
		SchemaVersion: "2", Thresholds: map[string]int{"high": 80, "low": 60}, Framework: map[string]string{"name": "qualitygate"},
		Files: map[string]*strykerFile{}, TestFiles: map[string]strykerTests{},
	}

	var tests []record.Test
	for _, m := range r.Mutants {
		name := source.Rel(source.Top(rep.Root), m.File.Path)
		if doc.Files[name] == nil {
			doc.Files[name] = &strykerFile{Language: "go", Source: rep.Mask(string(m.File.Text()))}
		}

		v := r.Verdict(m)
		tests = append(tests, v.Tests...)
		doc.Files[name].Mutants = append(doc.Files[name].Mutants, strykerMutant{
			ID: m.ID, MutatorName: m.Kind, Description: rep.Mask(m.Change()), Replacement: rep.Mask(m.Replacement),
			Location: map[string]strykerPosition{"start": position(m.File, m.Pos), "end": position(m.File, m.End)},
			Status:   strykerStatuses[v.Status], CoveredBy: v.Tests,
		})
	}

	// The schema lets tests be grouped by anything, and Go's own group is the package.
	for _, test := range slices.Compact(slices.Sorted(slices.Values(tests))) {
		importPath, name := test.Split()
		doc.TestFiles[importPath] = strykerTests{append(doc.TestFiles[importPath].Tests, strykerTest{test, name})}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(doc)
}

// position counts columns as the schema's viewers do, in JavaScript.
func position(f *source.File, pos token.Pos) strykerPosition {
	at, offset := f.At(pos), int(pos-f.Syntax().FileStart)
	before := f.Text()[offset-(at.Column-1) : offset]
	return strykerPosition{at.Line, 1 + len(utf16.Encode(bytes.Runes(before)))}
}
