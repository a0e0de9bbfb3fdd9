// Package finding defines what every gate yields, so that directives, the
// baseline and each report format are written once.
package finding

import (
	"cmp"
	"go/token"
	"slices"
)

// A Place is a position in a file on disk. File is absolute until a report
// makes it relative. Lines and columns count from 1, columns in bytes, and are
// 0 where unknown.
type Place struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column,omitempty"`
	EndLine int    `json:"endLine,omitempty"`
}

// At gives the place of pos on disk, whatever //line directives claim.
func At(fset *token.FileSet, pos token.Pos) Place {
	p := fset.PositionFor(pos, false)
	return Place{File: p.Filename, Line: p.Line, Column: p.Column}
}

// Compare orders places by file, line and column.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// The severities that we give. A golangci-lint config may give others.
const (
	Error   = "error"
	Warning = "warning"
)

// A Finding is one reason for a gate to fail.
type Finding struct {
	Rule string `json:"rule"`
	// Linter is golangci-lint's name for what made the finding, and Check the part of
	// that linter, such as G402 or printf. Our own rules have neither.
	Linter string `json:"linter,omitempty"`
	Check  string `json:"check,omitempty"`
	Place
	// Package is the import path of the directory that holds the file.
	Package string `json:"package,omitempty"`
	// Symbol is the declaration concerned: Name, T.M or (*T).M.
	Symbol string `json:"symbol,omitempty"`
	// Metric tells apart the kinds of finding that one rule has.
	Metric string `json:"metric,omitempty"`
	Score  int    `json:"score,omitempty"`
	Limit  int    `json:"limit,omitempty"`
	// Change classes a contract difference: breaking, compatible or unclassified.
	Change string `json:"change,omitempty"`
	// Group is shared by findings that are one fact seen from several packages,
	// such as the copies of a clone. It does not depend on lines.
	Group string `json:"group,omitempty"`
	// Severity is a label for reports. They take "" for Error.
	Severity string `json:"severity"`
	// Advisory says that the config's `warn` lists the rule, so that the finding fails nothing.
	Advisory bool `json:"-"`
	// Targets names the build targets that have the finding, where a config has several.
	Targets []string `json:"targets,omitempty"`
	// Message is a short fact with its numbers. It names no line.
	Message string    `json:"message"`
	Remedy  string    `json:"remedy,omitempty"`
	Related []Related `json:"related,omitempty"`
	// Arrow is set for an import that crosses a boundary.
	Arrow *Arrow `json:"-"`
	// End is the place just after the code concerned, where the rule gives one.
	End Place `json:"-"`
	// Edits together are the fix that the rule suggests first.
	Edits []Edit `json:"-"`
	// Fixes has every fix that the rule suggests. They are alternatives.
	Fixes []Fix `json:"-"`
}

// An Arrow is a forbidden import, for a drawing of the project's layers.
type Arrow struct {
	// Layers has the names of the parts of each layer, from the top.
	Layers [][]string
	// From and To name such parts, or else something in no layer.
	From, To string
}

// A Fix is one way to resolve a finding.
type Fix struct {
	Message string
	Edits   []Edit
}

// A Related place explains a finding: another copy, or one increment of a score.
type Related struct {
	Place
	Symbol  string `json:"symbol,omitempty"`
	Message string `json:"message"`
}

// An Edit replaces the bytes from Start up to End of File with Text.
type Edit struct {
	File       string
	Start, End int
	Text       string
}

// Sort puts findings in the order in which they are reported.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Compare(b.Place), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Metric, b.Metric), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Group, b.Group))
	})
}
