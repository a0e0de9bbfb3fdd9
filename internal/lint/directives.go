package lint

import (
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/directive"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A ledger applies the directives of some files, and remembers which were of use.
type ledger struct {
	req        Request
	entries    []entry
	byPath     map[string][]*directive.Directive
	used       map[use]bool
	suppressed int
}

type entry struct {
	*directive.Directive
	file *source.File
}

type use struct {
	directive *directive.Directive
	rule      string
}

func readDirectives(req Request, files []*source.File) *ledger {
	l := &ledger{req: req, byPath: map[string][]*directive.Directive{}, used: map[use]bool{}}
	for i, directives := range parallel.Map(files, directive.Parse) {
		f := files[i]
		if directives == nil || f.Generated() || req.excluded(f.Package, f.Path) {
			continue
		}
		l.byPath[f.Path] = directives
		for _, d := range directives {
			l.entries = append(l.entries, entry{d, f})
		}
	}
	return l
}

// filter drops the findings that a directive takes out.
func (l *ledger) filter(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) (taken bool) {
		for _, d := range l.byPath[f.File] {
			if f.Rule != rule.Suppression && d.Takes(f) {
				l.used[use{d, f.Rule}], taken = true, true
			}
		}
		if taken {
			l.suppressed++
		}
		return taken
	})
}

// judged gives the entries in whose module directives are themselves judged.
func (l *ledger) judged() []entry {
	suppression, _ := rule.Lookup(rule.Suppression)
	return slices.DeleteFunc(slices.Clone(l.entries), func(e entry) bool { return !l.req.runs(suppression, e.file.Package.Module) })
}

func (e entry) fault(metric, message, remedy string) finding.Finding {
	return finding.Finding{
		Rule: rule.Suppression, Place: e.Place, Package: e.file.Package.ImportPath,
		Symbol: source.SymbolAt(e.file.Syntax(), e.file.Pos(e.Line, e.Column)),
		Metric: metric, Message: message, Remedy: remedy,
	}
}

// malformed reports the directives that could suppress nothing in any run.
func (l *ledger) malformed() []finding.Finding {
	const form = "write //qualitygate:ignore RULE[,RULE] reason"
	known := rule.Ignorable()
	var faults []finding.Finding
	for _, e := range l.judged() {
		unknown := slices.IndexFunc(e.Rules, func(rule string) bool { return !slices.Contains(known, rule) })
		switch {
		case e.Foreign():
		case e.Verb != "ignore":
			faults = append(faults, e.fault("malformed", fmt.Sprintf("unknown directive %q%s", e.Verb, spelling.Hint(e.Verb, []string{"ignore"})), form))
		case len(e.Rules) == 0:
			faults = append(faults, e.fault("malformed", "directive names no rule", form))
		case unknown >= 0:
			name := e.Rules[unknown]
			faults = append(faults, e.fault("malformed", fmt.Sprintf("directive names unknown rule %q%s", name, spelling.Hint(name, known)), form))
		case e.Reason == "" && l.concerns(e):
			faults = append(faults, e.fault("malformed", "directive gives no reason, so it suppresses nothing", form))
		}
	}
	return faults
}

// concerns reports whether the directive names a rule of this run. One for
// another gate counts in any run that is not narrowed to other rules.
func (l *ledger) concerns(e entry) bool {
	req := l.req
	req.Syntactic = false
	return len(req.Only) == 0 || slices.Contains(req.Only, rule.Suppression) || slices.ContainsFunc(e.Rules, func(name string) bool {
		r, _ := rule.Lookup(name)
		return req.runs(r, e.file.Package.Module)
	})
}

// unused reports each rule that a directive names, that ran, and that found
// nothing for it to take out.
func (l *ledger) unused(ran Ran) []finding.Finding {
	var faults []finding.Finding
	for _, e := range l.judged() {
		for _, rule := range e.Rules {
			if e.Names(rule) && !l.used[use{e.Directive, rule}] && ran(rule, e.file) {
				faults = append(faults, e.fault("unused", fmt.Sprintf("directive for %s has nothing to suppress", rule), "remove it"))
			}
		}
	}
	return faults
}

// overCap holds the directives under each config to its max-ignores. It counts
// in all packages, so that asking for a few cannot pass what all would fail.
func overCap(req Request) []finding.Finding {
	var faults []finding.Finding
	for _, peers := range peerGroups(req.Set) {
		limit := req.Configs[peers[0].Config].MaxIgnores
		if limit == nil {
			continue
		}
		all := readDirectives(req, filesOf(peers)).judged()
		asked := slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return !slices.Contains(req.Set.Selected, e.file.Package) })
		if len(all) > *limit && len(asked) > 0 {
			fault := asked[len(asked)-1].fault("directives", fmt.Sprintf("the project has %d directives, limit %d", len(all), *limit),
				"mend a suppressed finding, or raise max-ignores")
			fault.Symbol, fault.Score, fault.Limit = "", len(all), *limit
			faults = append(faults, fault)
		}
	}
	return faults
}

// peerGroups gives the selected modules' bodies of code, each of which has one config.
func peerGroups(set *source.Set) [][]*source.Module {
	var groups [][]*source.Module
	for _, m := range set.Modules() {
		if !slices.ContainsFunc(groups, func(peers []*source.Module) bool { return slices.Contains(peers, m) }) {
			groups = append(groups, m.Peers())
		}
	}
	return groups
}

func filesOf(modules []*source.Module) []*source.File {
	var files []*source.File
	for _, m := range modules {
		files = append(files, source.Files(m.Packages)...)
	}
	return files
}
