package directive

import (
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Ledger holds the directives of some files, and records which of them were
// needed. It is not safe for concurrent use.
type Ledger struct {
	// Suppressed counts the findings that Filter has dropped.
	Suppressed int
	// Exact reports whether a config of golangci-lint 2 decides for a file. Filter needs it.
	Exact func(*source.File) bool
	// Foreign, if set, accepts names of rules that this program does not link.
	Foreign func(f *source.File, name string) bool

	all    []*Directive
	byPath map[string][]*Directive
	// needed is used for //nolint comments, by the names of linters.
	used, needed map[use]bool
}

type use struct {
	directive *Directive
	rule      string
}

// NewLedger reads the directives of the files. Those of generated files suppress, for a
// config may have such files checked, but they are never reported or counted.
func NewLedger(files []*source.File) *Ledger {
	l := &Ledger{byPath: map[string][]*Directive{}, used: map[use]bool{}, needed: map[use]bool{}}
	for i, directives := range parallel.Map(files, Parse) {
		l.byPath[files[i].Path] = directives
		if !files[i].Generated() {
			l.all = append(l.all, directives...)
		}
	}
	return l
}

// All lists the directives in the order of their files. The caller must not change the list.
func (l *Ledger) All() []*Directive { return l.all }

// Use records that the directive was needed for the rule. It is for a gate that
// applies directives to something other than findings.
func (l *Ledger) Use(d *Directive, rule string) { l.used[use{d, rule}] = true }

// Filter deletes the findings that a directive suppresses.
func (l *Ledger) Filter(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		suppressed := f.Rule != rule.Suppression && l.suppress(f)
		if suppressed {
			l.Suppressed++
		}
		return suppressed
	})
}

// suppress records the use of the directives that suppress a finding, if any do.
func (l *Ledger) suppress(f finding.Finding) (suppressed bool) {
	var nolints []*Directive
	for _, d := range l.byPath[f.File] {
		switch {
		case d.IsNolint():
			if d.nolintSuppresses(f, l.Exact(d.Source)) {
				nolints = append(nolints, d)
			}
		case d.Suppresses(f):
			for _, name := range []string{f.Rule, f.Linter, f.Check} {
				l.Use(d, name)
			}
			suppressed = true
		case d.exceededBy(f) && d.Covers(f.Place):
			l.Use(d, f.Rule) // it has set the limit of the finding
		}
	}

	if nolints != nil {
		l.useNolint(nolints, f)
	}
	return suppressed || nolints != nil
}

// Unused reports each rule that a directive names and was not needed for. ran
// says whether the rule was checked in a file, since otherwise nobody can tell.
func (l *Ledger) Unused(ran func(rule string, f *source.File) bool) []finding.Finding {
	var found []finding.Finding
	for _, d := range l.all {
		for _, name := range d.Rules {
			if d.Names(name) && !l.used[use{d, name}] && ran(name, d.Source) {
				found = append(found, d.Finding("unused", fmt.Sprintf("directive for %s has nothing to suppress", name), "remove it"))
			}
		}
	}
	return found
}

// Malformed reports the directives that could suppress nothing in any run. One
// that only lacks a reason is reported if it is relevant to the caller's run.
func (l *Ledger) Malformed(relevant func(*Directive) bool) []finding.Finding {
	var found []finding.Finding
	for _, d := range l.all {
		if d.IsNolint() {
			continue
		}

		message := d.syntaxError(func(name string) bool { return l.Foreign != nil && l.Foreign(d.Source, name) })
		if message == "" && d.Reason == "" && relevant(d) {
			message = "directive gives no reason, so it suppresses nothing"
		}
		if message != "" {
			found = append(found, d.Finding("malformed", message, "write //qualitygate:ignore RULE[,RULE] reason"))
		}
	}
	return found
}

// syntaxError says what is wrong with the directive's verb or rules, if anything.
func (d *Directive) syntaxError(foreign func(name string) bool) string {
	if d.Verb != "ignore" {
		return fmt.Sprintf("unknown directive %q%s", d.Verb, spelling.Hint(d.Verb, []string{"ignore"}))
	}
	if len(d.Rules) == 0 {
		return "directive names no rule"
	}

	for _, name := range d.Rules {
		if name == rule.Suppression {
			return "a directive cannot suppress the findings about directives"
		}
		if !rule.Ignorable(name) && !foreign(name) {
			known := append(rule.Selectors(), "coverage", "branches", rule.Mutant)
			return fmt.Sprintf("directive names unknown rule %q%s", name, spelling.Hint(name, known))
		}
	}
	return d.maxError()
}

// Finding makes a finding of the rule "suppression" about the directive itself.
func (d *Directive) Finding(metric, message, remedy string) finding.Finding {
	return finding.Finding{
		Rule: rule.Suppression, Place: d.Place, Package: d.Source.Package.ImportPath,
		Symbol: source.SymbolAt(d.Source.Syntax(), d.Source.Pos(d.Line, d.Column)),
		Metric: metric, Message: message, Remedy: remedy,
	}
}
