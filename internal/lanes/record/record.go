// Package record keeps what runs did: their state, logs and times, and their locks.
package record

import (
	"slices"
	"strings"
	"time"
)

// Version is that of every file that this package stores, and of Run on the wire.
const Version = 1

// A State is that of a run, a lane, a step or a case.
type State string

// The states. Only a run can be Killed.
const (
	Pending State = "pending" // not reached
	Running State = "running"
	Passed  State = "passed"
	Failed  State = "failed"
	Skipped State = "skipped"
	Blocked State = "blocked" // could not run
	Stopped State = "stopped" // by Ctrl-C or `runs stop`
	Killed  State = "killed"  // its process died before it could record an end
)

// A Request is all that the command line says about what to run, and how.
type Request struct {
	// Dir is the working directory, and Config the absolute path of --config.
	Dir    string `json:"dir"`
	Config string `json:"config,omitempty"`

	Lanes     []string `json:"lanes,omitempty"`
	All       bool     `json:"all,omitempty"`
	Labels    []string `json:"labels,omitempty"`
	Match     string   `json:"match,omitempty"`
	OnlyIndex []int    `json:"onlyIndex,omitempty"`
	OnlyLast  bool     `json:"onlyLast,omitempty"`
	Args      []string `json:"args,omitempty"`
	Context   string   `json:"context,omitempty"`

	FailOnSkipped     bool   `json:"failOnSkipped,omitempty"`
	FailOnEmpty       bool   `json:"failOnEmpty,omitempty"`
	RequireAssertions bool   `json:"requireAssertions,omitempty"`
	KeepTemp          bool   `json:"keepTemp,omitempty"`
	Results           string `json:"results,omitempty"`

	Remote       string `json:"remote,omitempty"`
	RemoteDir    string `json:"remoteDir,omitempty"`
	RemoteBinary string `json:"remoteBinary,omitempty"`
	Ref          string `json:"ref,omitempty"`
}

// A Run is one use of `qualitygate run`, with any resumptions of it.
type Run struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Request Request   `json:"request"`
	State   State     `json:"state"`
	PID     int       `json:"pid"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	// Results is the directory of the files that the run left, if it left any.
	Results string `json:"results,omitempty"`
	// Errors kept the run as a whole from starting or finishing.
	Errors []string `json:"errors,omitempty"`
	// Files is a digest of the project's files as this attempt found them. A record
	// without it keeps no pass when it is resumed.
	Files string `json:"files,omitempty"`
	Progress
}

// Progress is the part of a run that the machine with the steps knows.
type Progress struct {
	Current *Current `json:"current"`
	Lanes   []*Lane  `json:"lanes"`
	// Warnings concern the run as a whole, and fail nothing.
	Warnings []string `json:"warnings,omitempty"`
}

// Current is the command that is running.
type Current struct {
	Lane    string    `json:"lane"`
	Index   int       `json:"index"`
	Step    string    `json:"step"`
	Command string    `json:"command"`
	Started time.Time `json:"started"`
}

// A Lane is the outcome of one lane, or of one row of its matrix.
type Lane struct {
	Name string `json:"name"`
	// Matrix has the row's variables, as NAME=VALUE.
	Matrix   []string `json:"matrix,omitempty"`
	State    State    `json:"state"`
	Advisory bool     `json:"advisory"`
	Context  string   `json:"context,omitempty"`
	Seconds  float64  `json:"seconds"`
	// Reasons say why the lane ran no step.
	Reasons []string `json:"reasons,omitempty"`
	// Sandbox is set if it was kept.
	Sandbox string `json:"sandbox,omitempty"`
	// Whole says that every step of the lane ran, so that its time is the lane's.
	Whole   bool    `json:"whole"`
	Steps   []*Step `json:"steps"`
	Cleanup []*Step `json:"cleanup"`
}

// A Step is the outcome of a step, of a cleanup command, or of a case in a step.
type Step struct {
	// Index counts a lane's steps from 1, whether selected or not.
	Index    int     `json:"index,omitempty"`
	Name     string  `json:"name"`
	Kind     string  `json:"kind,omitempty"`
	Command  string  `json:"command,omitempty"`
	State    State   `json:"state"`
	Advisory bool    `json:"advisory"`
	Seconds  float64 `json:"seconds"`
	Exit     *int    `json:"exit,omitempty"`
	// Reasons say why it failed or was skipped. Notes fail nothing.
	Reasons []string `json:"reasons,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Output is the end of what a failed command printed, after Omitted bytes.
	Output  string `json:"output,omitempty"`
	Omitted int64  `json:"omitted,omitempty"`
	// Score is the nDCG@5 of a query, or the mean of a ranking's queries.
	Score *float64 `json:"ndcgAt5,omitempty"`
	Cases []*Step  `json:"cases,omitempty"`
	// Digest changes with the step's definition, whose pass then no longer counts.
	Digest string `json:"digest,omitempty"`
}

// Fail fails the step, if there is a reason to.
func (s *Step) Fail(reasons ...string) {
	if len(reasons) > 0 {
		s.State, s.Reasons = Failed, append(s.Reasons, reasons...)
	}
}

// Fails reports whether the step fails what it is a part of.
func (s *Step) Fails() bool { return s.State == Failed && !s.Advisory }

// Title is the lane's name, with its row.
func (l *Lane) Title() string {
	if l.Matrix == nil {
		return l.Name
	}
	return l.Name + " [" + strings.Join(l.Matrix, " ") + "]"
}

// Times gives the seconds of each lane whose steps have all run and passed, in all of its rows.
func (p *Progress) Times() map[string]float64 {
	times := map[string]float64{}
	for _, l := range p.Lanes {
		times[l.Name] += l.Seconds
	}
	for _, l := range p.Lanes {
		if !l.Whole || l.State != Passed || slices.ContainsFunc(l.Steps, func(s *Step) bool { return s.State == Failed }) {
			delete(times, l.Name)
		}
	}
	return times
}

// Good reports whether what depends on the lane may go on.
func (l *Lane) Good() bool { return l.State == Passed || l.State == Skipped || l.Advisory }

// Empty reports whether the selection left no step to run.
func (p *Progress) Empty() bool {
	return !slices.ContainsFunc(p.Lanes, func(l *Lane) bool { return len(l.Steps) > 0 })
}

// Verdict gives the state of a run that has come to its end.
func (r *Run) Verdict() State {
	has := func(states ...State) bool {
		return slices.ContainsFunc(r.Lanes, func(l *Lane) bool { return !l.Advisory && slices.Contains(states, l.State) })
	}

	switch {
	case slices.ContainsFunc(r.Lanes, func(l *Lane) bool { return l.State == Stopped }):
		return Stopped
	case len(r.Errors) > 0 || has(Blocked, Pending, Running):
		return Blocked
	case has(Failed) || r.Request.FailOnEmpty && r.Empty():
		return Failed
	}
	return Passed
}

// Since gives the seconds from a time until now, to the millisecond.
func Since(began time.Time) float64 { return float64(time.Since(began).Milliseconds()) / 1000 }

// Abandon marks what was running as stopped, when no more will be heard of it.
func (p *Progress) Abandon() {
	p.Current = nil
	for _, lane := range p.Lanes {
		if lane.State == Running {
			lane.State = Stopped
		}
		for _, s := range lane.Steps {
			if s.State == Running {
				s.State = Stopped
			}
		}
	}
}
