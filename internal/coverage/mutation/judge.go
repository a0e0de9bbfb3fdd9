package mutation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/trial"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// A Result is a plan with a verdict for each of its mutants.
type Result struct {
	*Plan
	trial.Result
}

// Verdict gives what became of a mutant.
func (r *Result) Verdict(m *mutant.Mutant) trial.Verdict {
	if r.Ignored[m] {
		return trial.Verdict{Status: trial.Ignored}
	}
	return r.Verdicts[m.ID]
}

// With gives the mutants that have a status.
func (r *Result) With(status trial.Status) []*mutant.Mutant {
	return slices.DeleteFunc(slices.Clone(r.Mutants), func(m *mutant.Mutant) bool { return r.Verdict(m).Status != status })
}

// Score counts the kills among the covered ones of some mutants.
func (r *Result) Score(mutants []*mutant.Mutant) verdict.Count {
	var score verdict.Count
	for _, m := range mutants {
		switch r.Verdict(m).Status {
		case trial.Killed:
			score.Covered++
			score.Total++
		case trial.Survived:
			score.Total++
		}
	}
	return score
}

// Entry gives a survivor as the baseline has it. The key has the code, so that one
// survivor is never accepted in place of another.
func Entry(m *mutant.Mutant) baseline.Entry {
	return baseline.Entry{Key: baseline.KeyAt(m.File, m.Pos, m.Symbol, rule.Mutant, m.Code), Note: baseline.Note(m.Change())}
}

// A Policy says which survivors fail the gate.
type Policy struct {
	// Options are keyed by the path of their config.
	Options map[string]Options
	// Accepted survivors are not reported, and those of a Warned file fail nothing.
	Accepted map[*mutant.Mutant]bool
	Warned   func(*source.File) bool
}

// Judge gives the findings, and a sentence for each threshold that is missed. Survivors
// under a threshold that is met are warnings.
func (r *Result) Judge(policy Policy) (findings []finding.Finding, shortfalls []string) {
	open := slices.DeleteFunc(r.With(trial.Survived), func(m *mutant.Mutant) bool { return policy.Accepted[m] })
	fatal := map[*mutant.Mutant]bool{}
	for _, m := range open {
		fatal[m] = !policy.Warned(m.File)
	}

	failing := map[*mutant.Mutant]bool{}
	for _, g := range r.groups(policy.Options) {
		score := r.Score(g.mutants)
		if score.Meets(g.least) || !slices.ContainsFunc(g.mutants, func(m *mutant.Mutant) bool { return fatal[m] }) {
			continue
		}
		shortfalls = append(shortfalls, fmt.Sprintf("mutation score%s: %s (%d of %d), below %s%%", g.where, score, score.Covered, score.Total, verdict.Decimal(g.least)))
		for _, m := range g.mutants {
			failing[m] = fatal[m]
		}
	}

	for _, survivors := range byCause(open) {
		f := r.finding(survivors)
		if !failing[survivors[0]] {
			f.Severity, f.Advisory = finding.Warning, true
		}
		findings = append(findings, f)
	}
	return findings, shortfalls
}

// A group is some mutants that must meet a threshold together.
type group struct {
	mutants []*mutant.Mutant
	least   float64
	where   string
}

// groups gives one for each glob of each config, and one for the files of no glob.
func (r *Result) groups(options map[string]Options) []group {
	var groups []group
	for _, config := range slices.Sorted(maps.Keys(options)) {
		opts, under := options[config], ""
		if len(options) > 1 {
			under = " under " + cmp.Or(source.Rel(r.Scope.Set.Dir, config), "the defaults")
		}
		matching := func(matches func(rel string) bool) []*mutant.Mutant {
			return slices.DeleteFunc(slices.Clone(r.Mutants), func(m *mutant.Mutant) bool {
				return m.File.Package.Module.Config != config || !matches(m.File.Rel())
			})
		}

		patterns := slices.Sorted(maps.Keys(opts.Paths))
		for _, pattern := range patterns {
			mutants := matching(func(rel string) bool { return glob.Match(pattern, rel) })
			groups = append(groups, group{mutants, *cmp.Or(opts.Paths[pattern].Score, &opts.Score), " in " + pattern + under})
		}
		if patterns != nil {
			under = " outside mutation.paths" + under
		}
		groups = append(groups, group{matching(func(rel string) bool { return !glob.Any(patterns, rel) }), opts.Score, under})
	}
	return groups
}

// byCause takes mutants in the order of a plan, where those of a statement are neighbours.
func byCause(mutants []*mutant.Mutant) [][]*mutant.Mutant {
	var causes [][]*mutant.Mutant
	for i, m := range mutants {
		if i == 0 || m.File != mutants[i-1].File || m.Statement != mutants[i-1].Statement {
			causes = append(causes, nil)
		}
		causes[len(causes)-1] = append(causes[len(causes)-1], m)
	}
	return causes
}

func (r *Result) finding(survivors []*mutant.Mutant) finding.Finding {
	m := survivors[0]
	f := finding.Finding{
		Rule: rule.Mutant, Metric: string(m.Kind), Place: m.Place(), End: m.File.At(m.End), Package: m.File.Package.ImportPath, Symbol: m.Symbol,
		Message: "no test fails if " + m.Change(),
		Remedy:  "add a test that fails with the patch that `qualitygate mutate --id " + m.ID + " --diff` prints",
		Related: []finding.Related{{Message: "mutant " + m.ID + ", reached by " + spellTests(r.Verdict(m).Tests, m.File.Package)}},
	}
	for _, other := range survivors[1:] {
		f.Related = append(f.Related, finding.Related{Place: other.Place(), Message: fmt.Sprintf("nor if %s (%s)", other.Change(), other.ID)})
	}
	return f
}

// spellTests names the first few tests, with their packages unless those are home.
func spellTests(tests []record.Test, home *source.Package) string {
	const shown = 3
	var names []string
	for _, test := range tests[:min(len(tests), shown)] {
		switch importPath, name := test.Split(); {
		case name == "":
			names = append(names, "the tests of "+importPath)
		case home != nil && importPath == home.ImportPath:
			names = append(names, name)
		default:
			names = append(names, name+" in "+importPath)
		}
	}
	if len(tests) > shown {
		names = append(names, fmt.Sprintf("and %d more, which --json lists", len(tests)-shown))
	}
	return strings.Join(names, ", ")
}
