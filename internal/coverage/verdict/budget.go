package verdict

import (
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A Budget is the number of untested error returns under one config, and the
// number that it accepts.
type Budget struct{ Untested, Limit int }

// Exceeded reports whether there is a budget, and it is too small. Without one,
// an error return is a gap like any other.
func (b Budget) Exceeded() bool { return b.Limit > 0 && b.Untested > b.Limit }

// applyBudget takes the untested error returns of a config's files out of the
// totals, if they all fit its budget.
func applyBudget(files []*File, limit int) Budget {
	budget := Budget{Limit: limit}
	for _, f := range files {
		f.errorReturns = f.untestedErrorReturns()
		budget.Untested += len(f.errorReturns)
	}
	if budget.Untested > limit {
		return budget
	}

	for _, f := range files {
		for _, e := range f.errorReturns {
			f.Status[e.outcome], f.Status[e.statement] = Budgeted, Budgeted
		}
	}
	return budget
}

// enforceBudget fails the error returns of files that exceed their budget,
// whatever the thresholds are.
func (r *Result) enforceBudget(files []*File, budget Budget, where string) {
	if !budget.Exceeded() {
		return
	}

	failed := false
	for _, f := range files {
		for _, g := range f.Gaps {
			g.overBudget = slices.ContainsFunc(g.Items, func(i int) bool { return !f.accepted[i] && f.inErrorReturn(i) })
			failed = failed || g.overBudget
		}
	}
	if failed {
		r.Shortfalls = append(r.Shortfalls, Shortfall{Budget: budget, Where: where})
	}
}

func (f *File) inErrorReturn(i int) bool {
	return slices.ContainsFunc(f.errorReturns, func(e errorReturn) bool { return i == e.outcome || i == e.statement })
}

func (b Budget) shortfall(where string) string {
	return fmt.Sprintf("untested error returns%s: %d, over the budget of %d in coverage.error-returns", where, b.Untested, b.Limit)
}

// ErrorReturns gives the places of the untested error returns, whether or not a
// budget accepts them, and the sum of the budgets.
func (r *Result) ErrorReturns() (places []finding.Place, limit int) {
	for _, f := range r.Files {
		for _, e := range f.errorReturns {
			places = append(places, f.Place(e.statement))
		}
	}
	for _, budget := range r.budgets {
		limit += budget.Limit
	}
	return places, limit
}
