package render

import (
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/report"
)

var (
	runFields     = report.DeclareFields[runJSON]()
	refusalFields = report.DeclareFields[refusalJSON]()
	tableFields   = report.DeclareFields[tableJSON]()
	listFields    = report.DeclareFields[listJSON]()
)

// A description is what both a run's report and the list of runs say of a run.
type description struct {
	ID      string          `json:"id"`
	State   record.State    `json:"state"`
	Pass    bool            `json:"pass"`
	Request record.Request  `json:"request"`
	PID     int             `json:"pid"`
	Started time.Time       `json:"started"`
	Seconds float64         `json:"seconds"`
	Current *record.Current `json:"current"`
	Results string          `json:"results"`
}

func describe(run *record.Run) description {
	return description{
		ID: run.ID, State: run.State, Pass: run.State == record.Passed, Request: run.Request, PID: run.PID,
		Started: run.Started, Seconds: run.Seconds, Current: run.Current, Results: run.Results,
	}
}

type runJSON struct {
	description
	Summary map[record.State]int `json:"summary"`
	Lanes   []*record.Lane       `json:"lanes"`
}

type refusalJSON struct {
	State   record.State   `json:"state"`
	Summary struct{}       `json:"summary"`
	Lanes   []*record.Lane `json:"lanes"`
}

type tableJSON struct {
	Lanes   []row `json:"lanes"`
	Summary struct {
		Lanes int `json:"lanes"`
	} `json:"summary"`
}

type listJSON struct {
	Runs    []description `json:"runs"`
	Summary struct {
		Runs int `json:"runs"`
	} `json:"summary"`
}
