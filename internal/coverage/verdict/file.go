package verdict

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/directive"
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

// judge applies the options and the directives to the states of a file's items.
func judge(sf *scope.File, states []item.State, opts Options) (f *File, warnings []string) {
	f = &File{File: sf, Status: make([]Status, len(states))}
	statuses := [...]Status{item.Unbuilt: Unbuilt, item.Constant: Absent, item.Missed: Missed, item.Unknown: Unknown, item.Covered: Covered}
	if opts.Unbuilt == "fail" {
		statuses[item.Unbuilt] = Missed
	}
	for i, state := range states {
		if opts.ImplicitDefault || sf.Items[i].Kind != item.NoMatch {
			f.Status[i] = statuses[state]
		}
	}
	f.Unbuilt = item.AllUnbuilt(states)
	return f, f.ignore()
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

// ignore applies the directives, and warns of those that are not needed.
func (f *File) ignore() (warnings []string) {
	before := slices.Clone(f.Status)
	for _, d := range directive.Parse(f.File.File) {
		all := d.Names("coverage")
		if d.Node == nil || !all && !d.Names("branches") {
			continue
		}
		needed := false
		for _, i := range f.bound(d, all) {
			needed = needed || before[i].Open() || before[i] == Unbuilt
			if before[i].Open() || all && before[i] != Absent {
				f.Status[i] = Ignored
			}
		}
		if !needed {
			warnings = append(warnings, fmt.Sprintf("%s:%d: the directive takes out nothing that is missed",
				source.Rel(f.Package.Module.Project.Set.Dir, f.Path), d.Line))
		}
	}
	return warnings
}

// bound gives the items that a directive is about: all in its syntax, or only the
// outcomes in its header.
func (f *File) bound(d *directive.Directive, all bool) []int {
	node := item.Unlabel(d.Node)
	var bound []int
	for i, it := range f.Items {
		if it.Node.Pos() < node.Pos() || it.Node.End() > node.End() {
			continue
		}
		if all || it.Kind.Outcome() && f.inHeader(it, node) {
			bound = append(bound, i)
		}
		if all && it.Kind == item.Statement && it.Previous == item.None {
			bound = append(bound, it.Via...)
		}
	}
	return bound
}

// inHeader reports whether an outcome in the node belongs to the node itself, and
// not to a statement, a function or a clause within it.
func (f *File) inHeader(outcome item.Item, node ast.Node) bool {
	if body := item.Body(node); body != nil && outcome.Node.Pos() >= body.Lbrace {
		return false
	}
	if outcome.Parent == item.None {
		return true
	}
	parent := f.Items[outcome.Parent].Node
	return parent == node || parent.Pos() < node.Pos()
}
