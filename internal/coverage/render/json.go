package render

import (
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

var figureFields = report.DeclareFields[figuresJSON]()

// figuresJSON has the fields that every coverage report has.
type figuresJSON struct {
	Totals       countsJSON          `json:"totals"`
	Files        []fileJSON          `json:"files"`
	FailedTests  []record.FailedTest `json:"failedTests"`
	Unbuilt      []string            `json:"unbuilt"`
	UnbuiltCode  []finding.Place     `json:"unbuiltCode"`
	Excluded     []string            `json:"excluded"`
	Ignored      ignoredJSON         `json:"ignored"`
	ErrorReturns errorReturnsJSON    `json:"errorReturns"`
}

type countsJSON struct {
	Lines      report.Ratio `json:"lines"`
	Branches   branchesJSON `json:"branches"`
	Functions  report.Ratio `json:"functions"`
	Statements report.Ratio `json:"statements"`
}

type branchesJSON struct {
	report.Ratio
	Unknown int `json:"unknown"`
}

type fileJSON struct {
	File    string `json:"file"`
	Package string `json:"package"`
	countsJSON
}

type ignoredJSON struct {
	Branches   int `json:"branches"`
	Functions  int `json:"functions"`
	Statements int `json:"statements"`
}

// errorReturnsJSON is about the untested blocks that only pass an error on.
type errorReturnsJSON struct {
	Untested int             `json:"untested"`
	Budget   int             `json:"budget"`
	Places   []finding.Place `json:"places"`
}

var changedFields = report.DeclareFields[changedJSON]()

// changedJSON has the figures of the code that has changed, under --since.
type changedJSON struct {
	Changed fourRatios `json:"changed"`
}

type fourRatios = struct {
	Lines      report.Ratio `json:"lines"`
	Branches   report.Ratio `json:"branches"`
	Functions  report.Ratio `json:"functions"`
	Statements report.Ratio `json:"statements"`
}

func ratio(c verdict.Count) report.Ratio { return report.Ratio{Covered: c.Covered, Total: c.Total} }

func newCountsJSON(c verdict.Counts) countsJSON {
	return countsJSON{
		Lines:      ratio(c[verdict.Lines]),
		Branches:   branchesJSON{ratio(c[verdict.Branches]), c[verdict.Branches].Unknown},
		Functions:  ratio(c[verdict.Functions]),
		Statements: ratio(c[verdict.Statements]),
	}
}

func newFourRatios(c verdict.Counts) fourRatios {
	return fourRatios{ratio(c[verdict.Lines]), ratio(c[verdict.Branches]), ratio(c[verdict.Functions]), ratio(c[verdict.Statements])}
}

func (r *renderer) figures(excluded []*source.File) figuresJSON {
	ignored := r.CountOf(verdict.Ignored)
	j := figuresJSON{
		Totals: newCountsJSON(r.Totals), Files: []fileJSON{}, FailedTests: r.data.FailedTests(),
		Unbuilt: r.unbuiltFiles(r.Root), UnbuiltCode: r.unbuiltCode(r.Root), Excluded: relativePaths(r.Root, excluded),
		Ignored: ignoredJSON{ignored[verdict.Branches], ignored[verdict.Functions], ignored[verdict.Statements]},
	}
	for _, p := range r.packages() {
		for _, f := range p.files {
			j.Files = append(j.Files, fileJSON{source.Rel(r.Root, f.Path), p.ImportPath, newCountsJSON(f.Counts)})
		}
	}

	places, budget := r.ErrorReturns()
	j.ErrorReturns = errorReturnsJSON{Untested: len(places), Budget: budget, Places: []finding.Place{}}
	for _, at := range places {
		j.ErrorReturns.Places = append(j.ErrorReturns.Places, finding.Place{File: source.Rel(r.Root, at.File), Line: at.Line})
	}
	return j
}
