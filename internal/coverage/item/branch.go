package item

import (
	"go/ast"
	"go/constant"
	"go/token"
)

// A decision is what a whole condition comes to.
type decision struct {
	// yes and no are the outcomes that settle it as true and as false.
	yes, no []int
	// always and never are set when constants settle it.
	always, never bool
}

func (d decision) not() decision {
	return decision{yes: d.no, no: d.yes, always: d.never, never: d.always}
}

// and joins two decisions, of which e is taken only when d is true.
func (d decision) and(e decision) decision {
	return decision{yes: e.yes, no: append(d.no, e.no...), always: d.always && e.always, never: d.never || e.never}
}

func (d decision) or(e decision) decision { return d.not().and(e.not()).not() }

// condition adds the outcomes of each leaf of e.
func (w *walker) condition(e ast.Expr, at place) decision {
	e, negated := Bare(e)

	var d decision
	switch b := Logical(e); {
	case b == nil:
		d = w.leaf(e, at)
	case b.Op == token.LAND:
		d = w.condition(b.X, at)
		d = d.and(w.condition(b.Y, at.behind(d)))
	default:
		d = w.condition(b.X, at)
		d = d.or(w.condition(b.Y, at.behind(d.not())))
	}

	if negated {
		return d.not()
	}
	return d
}

// leaf adds the two outcomes of a condition that has no && or ||.
func (w *walker) leaf(e ast.Expr, at place) decision {
	var d decision
	if v := w.Facts[e].Value; v != nil {
		at, d.always = at.constant(), constant.Val(v) == true
		d.never = !d.always
	}

	d.yes, d.no = []int{w.add(True, e, at)}, []int{w.add(False, e, at)}
	w.search(e, at)
	return d
}

// choice adds the clauses of a switch or a select.
func (w *walker) choice(s ast.Stmt, at place) {
	clauses := Body(s).List
	matches, rest := w.matches(s, at)
	if rest.never {
		w.closed[s] = true
	}

	// In a switch without a tag, the conditions have the outcomes, and not the clauses.
	sw, isSwitch := s.(*ast.SwitchStmt)
	tagless := isSwitch && sw.Tag == nil
	_, hasDefault := s.(*ast.SelectStmt) // one that waits is never without a match

	fallenInto := false
	for i, clause := range clauses {
		arm, _ := ArmOf(clause)
		d := matches[i]
		if arm.Default {
			d, hasDefault = rest, true
		}
		if !tagless {
			d.yes = []int{w.outcome(Clause, clause, d, at)}
		}

		d.never = d.never && !fallenInto
		if d.never {
			w.closed[clause] = true
		}

		first := w.list(arm.Body, at.behind(d))
		if !tagless {
			w.items[d.yes[0]].First = first
		}
		fallenInto = !d.never && arm.FallsThrough()
	}

	if !tagless && !hasDefault {
		w.outcome(NoMatch, s, rest, at)
	}
}

// outcome adds the outcome of taking a decision.
func (w *walker) outcome(kind Kind, n ast.Node, d decision, at place) int {
	if d.always || d.never {
		at = at.constant()
	}
	return w.add(kind, n, at)
}

// matches adds what is in the clauses' headers. It gives the decision to take
// each clause but the default, and the decision to take none.
func (w *walker) matches(s ast.Stmt, at place) (each []decision, rest decision) {
	rest.always = true
	cases := 0
	for _, clause := range Body(s).List {
		d := decision{never: true}
		if c, ok := clause.(*ast.CommClause); ok {
			w.search(c.Comm, at)
			d = decision{}
		} else {
			for _, e := range clause.(*ast.CaseClause).List {
				one := w.match(s, e, at.behind(rest))
				d = d.or(decision{yes: one.yes, always: rest.always && one.always, never: rest.never || one.never})
				rest = rest.and(one.not())
				cases++
			}
		}
		each = append(each, d)
	}

	rest.always = rest.always && cases > 0 // without a case, no constant has decided
	return each, rest
}

// match adds one expression of a case.
func (w *walker) match(s ast.Stmt, e ast.Expr, at place) decision {
	sw, ok := s.(*ast.SwitchStmt)
	if !ok {
		return decision{}
	}
	if sw.Tag == nil {
		return w.condition(e, at)
	}

	w.search(e, at)
	tag, value := w.Facts[sw.Tag].Value, w.Facts[e].Value
	if tag == nil || value == nil {
		return decision{}
	}
	equal := constant.Compare(tag, token.EQL, value)
	return decision{always: equal, never: !equal}
}
