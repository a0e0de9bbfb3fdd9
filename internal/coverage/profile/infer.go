package profile

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
)

// ran reports whether the block that a statement begins in was entered.
func (f *file) ran(s ast.Node) bool {
	if f.entered(span{s.Pos(), s.End()}) {
		return true
	}
	return item.Body(s) != s && slices.ContainsFunc(f.runAt(s.Pos()).blocks, func(t *tally) bool {
		return t.entered && t.pos <= s.Pos() && s.Pos() < t.end
	})
}

// entered reports whether any block that begins in the span was entered.
func (f *file) entered(in span) bool {
	for _, r := range f.runs[max(f.runFrom(in.pos)-1, 0):f.runFrom(in.end)] {
		if slices.ContainsFunc(r.blocks, func(t *tally) bool { return t.entered && in.pos <= t.pos && t.pos < in.end }) {
			return true
		}
	}
	return false
}

// inside gives the span in which the blocks of a body or of a clause begin.
func inside(n ast.Node) span {
	if arm, ok := item.ArmOf(n); ok {
		return span{arm.Colon + 1, n.End() + 1}
	}
	return span{item.Body(n).Lbrace, item.Body(n).End()}
}

// A proof gathers the outcomes that a file's blocks show to have happened.
type proof struct {
	*file
	states []item.State
	// leaves has the index of each leaf's True.
	leaves map[ast.Node]int
}

// infer gives the states of the file's items. An outcome that the blocks neither
// prove nor disprove is unknown.
func (f *file) infer() []item.State {
	p := proof{f, item.Initial(f.Items), map[ast.Node]int{}}
	for i, it := range f.Items {
		if it.Kind == item.True {
			p.leaves[it.Node] = i
		}
		// A labelled loop is in the block before its label, which a goto passes by.
		if it.Target != item.None && f.ran(it.Node) {
			p.states[it.Target] = item.Covered
		}
	}

	for i, it := range f.Items {
		p.states[i] = max(p.states[i], p.direct(it))
	}

	// Code that ran proves the outcomes on the way to it.
	for i, it := range f.Items {
		if it.Kind == item.Statement && p.states[i] == item.Covered {
			p.bodies(it.Node)
			p.arrival(it)
		}
	}
	for _, s := range f.outnumbered {
		p.prove(s.Cond, false)
	}

	// Code that did not run disproves the outcomes that lead only there.
	for i, it := range f.Items {
		if it.Kind == item.Statement && p.states[i] == item.Missed {
			p.disprove(it.Via)
		}
	}
	return p.states
}

// direct gives the state that an item has by its own block.
func (p proof) direct(it item.Item) item.State {
	switch {
	case it.Initial == item.Constant:
	case it.Kind == item.Statement:
		if p.ran(it.Node) {
			return item.Covered
		}
	case it.Kind == item.Function || it.Kind == item.Clause:
		if p.entered(inside(it.Node)) {
			return item.Covered
		}
	case it.Initial == item.Missed && (it.Parent == item.None || p.states[it.Parent] == item.Covered):
		return item.Unknown
	}
	return it.Initial
}

// bodies proves what follows from the bodies of a statement that were entered.
func (p proof) bodies(stmt ast.Node) {
	switch s := stmt.(type) {
	case *ast.IfStmt:
		if p.entered(inside(s)) {
			p.prove(s.Cond, true)
		}
		if s.Else != nil && p.entered(span{s.Body.End(), s.End()}) {
			p.prove(s.Cond, false)
		}
	case *ast.ForStmt:
		if p.entered(inside(s)) {
			p.prove(s.Cond, true)
		}
	case *ast.SwitchStmt:
		if s.Tag == nil {
			p.cases(s.Body.List)
		}
	}
}

// cases proves the condition of each clause that was entered, and only through it.
func (p proof) cases(clauses []ast.Stmt) {
	var before item.Arm
	for _, clause := range clauses {
		if list := clause.(*ast.CaseClause).List; len(list) == 1 && !before.FallsThrough() && p.entered(inside(clause)) {
			p.prove(list[0], true)
		}
		before, _ = item.ArmOf(clause)
	}
}

// arrival proves a condition false where nothing else leads to the next statement.
func (p proof) arrival(next item.Item) {
	switch s := p.before(next).(type) {
	case *ast.IfStmt:
		if p.Items[next.Previous].Exits {
			p.prove(s.Cond, false)
		}
	case *ast.ForStmt:
		if !item.Breaks(s.Body) {
			p.prove(s.Cond, false)
		}
	}
}

// before gives the statement through which alone an item is reached, or nil.
func (f *file) before(next item.Item) ast.Node {
	if next.Previous == item.None || next.Labelled {
		return nil
	}
	return f.Items[next.Previous].Node
}

// prove carries the value of a condition down to the leaves that it settles.
func (p proof) prove(cond ast.Expr, value bool) {
	cond, negated := item.Bare(cond)
	value = value != negated
	if b := item.Logical(cond); b != nil && value == (b.Op == token.LAND) {
		p.prove(b.X, value)
		p.prove(b.Y, value)
	}

	if i, ok := p.leaves[cond]; ok && p.states[i] != item.Constant {
		if !value {
			i++
		}
		p.states[i] = item.Covered
	}
}

// disprove notes that outcomes did not happen, as what they lead to did not.
func (p proof) disprove(outcomes []int) {
	for _, i := range outcomes {
		if p.states[i] == item.Unknown {
			p.states[i] = item.Missed
		}
	}
}

// A comparison is an if without an else, and the runs of its body and of the
// statement after it. If that is counted more often, the condition was false.
type comparison struct {
	stmt       *ast.IfStmt
	body, next *run
}

func (f *file) comparable() []comparison {
	var all []comparison
	for _, it := range f.Items {
		s, ok := f.before(it).(*ast.IfStmt)
		if next := f.runAt(it.Front); ok && s.Else == nil && next.pos == it.Front {
			all = append(all, comparison{s, f.runAt(s.Body.Lbrace + 1), next})
		}
	}
	return all
}

// compareCounts uses up the counts of one atomic profile.
func (f *file) compareCounts() {
	f.comparisons = slices.DeleteFunc(f.comparisons, func(c comparison) bool {
		// The pieces of a run follow one another, so none is counted more often than
		// the first. A profile that leaves the body out proves nothing.
		if len(c.body.blocks) == 0 || c.next.most() <= c.body.sum() {
			return false
		}
		f.outnumbered = append(f.outnumbered, c.stmt)
		return true
	})

	for _, r := range f.runs {
		for _, t := range r.blocks {
			t.count = 0
		}
	}
	f.touched = false
}

func (r *run) most() (count uint64) {
	for _, t := range r.blocks {
		count = max(count, t.count)
	}
	return count
}

// sum adds up the run's first pieces, of which each version of Go has its own.
func (r *run) sum() (count uint64) {
	for _, t := range r.blocks {
		if t.pos <= r.starts[0] {
			count += t.count
		}
	}
	return count
}
