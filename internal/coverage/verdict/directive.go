package verdict

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/directive"
	"github.com/qualitygate/qualitygate/internal/source"
)

// The rules that a directive may name for this gate.
const (
	coverageRule = "coverage"
	branchesRule = "branches"
)

// applyDirectives takes out the items that directives name. It warns of those
// that are malformed or not needed: whether one is needed varies with timing and
// platform, and the static gate fails a malformed one.
func applyDirectives(files []*File, dir string) (warnings []string) {
	var sources []*source.File
	for _, f := range files {
		sources = append(sources, f.File.File)
	}
	ledger := directive.NewLedger(sources)

	bySource := map[*source.File][]*directive.Directive{}
	for _, d := range ledger.All() {
		bySource[d.Source] = append(bySource[d.Source], d)
	}
	for _, f := range files {
		before := slices.Clone(f.Status)
		for _, d := range bySource[f.File.File] {
			for _, o := range f.unmatched(d) {
				warnings = append(warnings, located(dir, d.Place, fmt.Sprintf("never-%s=%q names no outcome in the header below", o.Event, o.Code)))
			}
			if f.ignore(d, before) {
				ledger.Use(d, coverageRule)
				ledger.Use(d, branchesRule)
			}
		}
	}

	for _, fault := range ledger.Malformed(func(d *directive.Directive) bool { return slices.ContainsFunc(d.Rules, isOurs) }) {
		warnings = append(warnings, located(dir, fault.Place, fault.Message+": "+fault.Remedy))
	}
	for _, fault := range ledger.Unused(func(rule string, _ *source.File) bool { return isOurs(rule) }) {
		warnings = append(warnings, located(dir, fault.Place, "the directive takes out nothing that is missed"))
	}
	return slices.Compact(warnings)
}

func isOurs(rule string) bool { return rule == coverageRule || rule == branchesRule }

func located(dir string, at finding.Place, message string) string {
	return fmt.Sprintf("%s:%d: %s", source.Rel(dir, at.File), at.Line, message)
}

// ignore applies a directive. It reports whether that was needed, going by the
// statuses before any directive.
func (f *File) ignore(d *directive.Directive, before []Status) bool {
	if d.Node == nil || !d.Names(coverageRule) && !d.Names(branchesRule) {
		return false
	}

	all, needed := d.Names(coverageRule) && d.Outcomes == nil, false
	for _, i := range f.bound(d, all) {
		if d.Outcomes != nil && !slices.ContainsFunc(d.Outcomes, func(o directive.Outcome) bool { return f.isNamed(i, o) }) {
			continue
		}
		needed = needed || before[i].Open() || before[i] == Unbuilt
		if before[i].Open() || all && before[i] != Absent {
			f.Status[i] = Ignored
		}
	}
	return needed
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
		// An ignored block takes the outcomes that lead only there with it.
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

// isNamed reports whether a directive's outcome is item i, however it is spaced.
func (f *File) isNamed(i int, o directive.Outcome) bool {
	it := f.Items[i]
	event, end := "taken", it.Node.End()
	switch it.Kind {
	case item.True:
		event = "true"
	case item.False:
		event = "false"
	case item.Clause:
		arm, _ := item.ArmOf(it.Node)
		end = arm.Colon
	default: // no match
		end = item.Body(it.Node).Lbrace
	}

	start := f.Syntax().FileStart
	squeezed := func(code string) string { return strings.Join(strings.Fields(code), "") }
	return event == o.Event && squeezed(o.Code) == squeezed(string(f.Text()[it.Node.Pos()-start:end-start]))
}

// unmatched gives the outcomes that a directive names, and that are not there.
func (f *File) unmatched(d *directive.Directive) []directive.Outcome {
	if d.Node == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Outcomes), func(o directive.Outcome) bool {
		return slices.ContainsFunc(f.bound(d, false), func(i int) bool { return f.isNamed(i, o) })
	})
}
