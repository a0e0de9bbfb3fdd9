package verdict

import (
	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Status is how an item counts, once the config and the directives are applied.
type Status uint8

// The statuses. Those from Missed on are in the totals.
const (
	Absent   Status = iota // a constant, or an outcome that the config drops
	Unbuilt                // in no run's build
	Ignored                // taken out by a directive
	Budgeted               // an error return that coverage.error-returns accepts
	Missed
	Unknown
	Covered
)

// Counted reports whether items with the status are in the totals.
func (s Status) Counted() bool { return s >= Missed }

// Open reports whether an item with the status counts and is not covered.
func (s Status) Open() bool { return s == Missed || s == Unknown }

// A File is the coverage of one source file.
type File struct {
	*scope.File
	// Status has an element for each of the file's items.
	Status []Status
	// Lines has the status of each line on which a statement begins.
	Lines  map[int]Status
	Counts Counts
	// Gaps are the causes of all that is not covered, whatever the thresholds.
	Gaps []*Gap
	// Unbuilt is set if no run has built any of the file's code.
	Unbuilt bool

	// failing has the metrics in which the file is part of a shortfall.
	failing [len(Metrics)]bool
	// accepted has the open items that fail nothing.
	accepted map[int]bool
	// errorReturns are the untested ones.
	errorReturns []errorReturn
}

// Place gives the position of item i.
func (f *File) Place(i int) finding.Place { return f.At(f.Items[i].Node.Pos()) }

// Symbol names the declaration that holds item i.
func (f *File) Symbol(i int) string { return source.SymbolAt(f.Syntax(), f.Items[i].Node.Pos()) }

// Metric gives the metric that item i counts in. Statements also make the lines.
func (f *File) Metric(i int) Metric { return metricOf(f.Items[i].Kind) }

// newFile applies the options to the states of a file's items.
func newFile(src *scope.File, states []item.State, opts Options) *File {
	statuses := [...]Status{item.Unbuilt: Unbuilt, item.Constant: Absent, item.Missed: Missed, item.Unknown: Unknown, item.Covered: Covered}
	if opts.Unbuilt == "fail" {
		statuses[item.Unbuilt] = Missed
	}

	f := &File{File: src, Status: make([]Status, len(states)), Unbuilt: item.AllUnbuilt(states)}
	for i, state := range states {
		if opts.ImplicitDefault || src.Items[i].Kind != item.NoMatch {
			f.Status[i] = statuses[state]
		}
	}
	return f
}

// count works out the lines, the counts and the gaps from the statuses.
func (f *File) count() {
	f.Lines = map[int]Status{}
	for i, status := range f.Status {
		if status.Counted() {
			f.Counts[f.Metric(i)].note(status)
		}
		if f.Items[i].Kind == item.Statement {
			line := f.Place(i).Line
			f.Lines[line] = max(f.Lines[line], status)
		}
	}

	for _, status := range f.Lines {
		if status.Counted() {
			f.Counts[Lines].note(status)
		}
	}

	f.findGaps()
}
