// Package verdict counts the four metrics, compares them with the thresholds, and
// says what to test next.
package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// Options are what coverage.Options converts to.
type Options struct {
	Lines, Branches, Functions, Statements float64

	ImplicitDefault bool
	Unbuilt         string
	Exclude         []string
	Paths           map[string]thresholds
	ErrorReturns    int
	Reuse           bool
	Always          []string
}

// thresholds spells out coverage.Thresholds, whose tags are part of its type.
type thresholds = struct {
	Lines      *float64 `yaml:"lines" check:"min=0"`
	Branches   *float64 `yaml:"branches" check:"min=0"`
	Functions  *float64 `yaml:"functions" check:"min=0"`
	Statements *float64 `yaml:"statements" check:"min=0"`
}

// Threshold gives the address of the general threshold of a metric.
func (o *Options) Threshold(m Metric) *float64 {
	return [...]*float64{&o.Lines, &o.Branches, &o.Functions, &o.Statements}[m]
}

// least gives the threshold of a metric for the files of a glob.
func (o *Options) least(pattern string, m Metric) float64 {
	t := o.Paths[pattern]
	return *cmp.Or([...]*float64{t.Lines, t.Branches, t.Functions, t.Statements}[m], o.Threshold(m))
}

// A Result is the coverage of a scope.
type Result struct {
	// Root is the directory that paths in reports are relative to.
	Root string
	// Files are those of the scope, in its order.
	Files  []*File
	Totals Counts
	// Shortfalls are the thresholds that are not met.
	Shortfalls []Shortfall
	// Findings are the gaps that bear on a shortfall.
	Findings []finding.Finding
	Warnings []string

	// options and budgets are keyed by config, whose path messages give relative to dir.
	options map[string]Options
	budgets map[string]Budget
	dir     string
}

// A Shortfall is a threshold, or else a budget, that some files do not meet together.
type Shortfall struct {
	Metric Metric
	Count  Count
	Least  float64
	Budget Budget
	// Where names the files, and is "" for all of them.
	Where string
}

func (s Shortfall) String() string {
	if s.Budget.Exceeded() {
		return s.Budget.shortfall(s.Where)
	}

	text := fmt.Sprintf("%s%s: %s (%d of %d), below %s%%", s.Metric, s.Where, s.Count, s.Count.Covered, s.Count.Total, Decimal(s.Least))
	if s.Count.Unknown > 0 {
		text += fmt.Sprintf("\nplain profiles leave %d unknown, which `qualitygate coverage` measures", s.Count.Unknown)
	}
	return text
}

// Check checks data that has every file of the scope. options are keyed by the
// config that they are from. An error may come with a result.
func Check(s *scope.Scope, data *record.Data, options map[string]Options) (*Result, error) {
	r := &Result{Root: s.Set.Root, options: options, budgets: map[string]Budget{}, dir: s.Set.Dir}
	for _, f := range s.Files {
		r.Files = append(r.Files, newFile(f, data.Files[f.Key].States, options[f.Package.Module.Config]))
	}

	r.Warnings = applyDirectives(r.Files, r.dir)
	for config, files := range r.byConfig() {
		r.budgets[config] = applyBudget(files, options[config].ErrorReturns)
	}
	r.decide()

	if r.Totals[Statements].Total == 0 {
		return r, errors.New("there is no statement to cover: all code of these packages is a test, generated, excluded, unbuilt or ignored")
	}
	return r, nil
}

// byConfig groups the files by the path of their config.
func (r *Result) byConfig() map[string][]*File {
	groups := map[string][]*File{}
	for _, f := range r.Files {
		config := f.Package.Module.Config
		groups[config] = append(groups[config], f)
	}
	return groups
}

// decide works out the totals, the shortfalls and the findings from the files.
func (r *Result) decide() {
	for _, f := range r.Files {
		f.count()
		r.Totals.Add(f.Counts)
	}

	byConfig := r.byConfig()
	for _, config := range slices.Sorted(maps.Keys(byConfig)) {
		under := ""
		if len(byConfig) > 1 {
			under = " under " + cmp.Or(source.Rel(r.dir, config), "the defaults")
		}
		r.enforceThresholds(byConfig[config], r.options[config], under)
		r.enforceBudget(byConfig[config], r.budgets[config], under)
	}

	for _, f := range r.Files {
		for _, g := range f.Gaps {
			if found, ok := f.finding(g); ok {
				r.Findings = append(r.Findings, found)
			}
		}
	}
	finding.Sort(r.Findings)
}

// enforceThresholds compares the files of each glob with its thresholds, and the
// files of no glob with the general ones.
func (r *Result) enforceThresholds(files []*File, opts Options, under string) {
	patterns := slices.Sorted(maps.Keys(opts.Paths))
	for _, pattern := range patterns {
		group := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return !glob.Match(pattern, f.Rel()) })
		r.compare(group, " in "+pattern+under, func(m Metric) float64 { return opts.least(pattern, m) })
	}

	rest := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return glob.Any(patterns, f.Rel()) })
	if len(rest) < len(files) {
		under = " outside coverage.paths" + under
	}
	r.compare(rest, under, func(m Metric) float64 { return *opts.Threshold(m) })
}

// compare records a shortfall for each threshold that the files miss together,
// unless all of their gaps are accepted.
func (r *Result) compare(group []*File, where string, least func(Metric) float64) {
	var sum Counts
	for _, f := range group {
		sum.Add(f.Counts)
	}

	for _, m := range Metrics {
		if sum[m].Meets(least(m)) || !slices.ContainsFunc(group, func(f *File) bool { return f.lowers(m) }) {
			continue
		}
		r.Shortfalls = append(r.Shortfalls, Shortfall{Metric: m, Count: sum[m], Least: least(m), Where: where})
		for _, f := range group {
			f.failing[m] = true
		}
	}
}

// CountOf counts the items that have a status outside the totals.
func (r *Result) CountOf(status Status) (n [len(Metrics)]int) {
	for _, f := range r.Files {
		for i, s := range f.Status {
			if s == status {
				n[f.Metric(i)]++
			}
		}
	}
	return n
}
