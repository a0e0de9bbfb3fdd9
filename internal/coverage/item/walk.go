package item

import (
	"go/ast"
	"go/token"
)

// A walker lists the items of a file.
type walker struct {
	flow
	items []Item
}

// A place is what an item inherits from the code around it.
type place struct {
	parent int
	state  State
	via    []int
	// labels has the statement of each label in the function.
	labels map[string]int
}

// behind gives the place that a decision leads to when it is true.
func (p place) behind(d decision) place {
	p.via = d.yes
	if d.never && p.state == Missed {
		p.state = Unbuilt
	}
	return p
}

func (p place) within(parent int) place {
	p.parent, p.via = parent, nil
	return p
}

func (p place) constant() place {
	p.state = Constant
	return p
}

func (w *walker) add(kind Kind, n ast.Node, at place) int {
	w.items = append(w.items, Item{Kind: kind, Node: n, Initial: at.state, Parent: at.parent, Via: at.via,
		Previous: None, First: None, Target: None, Front: n.Pos()})
	return len(w.items) - 1
}

// search finds the items in code that holds no statement list of its own.
func (w *walker) search(root ast.Node, at place) {
	if root == nil {
		return
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GenDecl:
			return n.Tok == token.VAR
		case *ast.ArrayType:
			return false
		case *ast.FuncLit:
			w.function(n, at)
			return false
		case *ast.CallExpr:
			// The operand of unsafe.Sizeof, for one, is never evaluated.
			if w.Facts[n].Value != nil && at.state != Constant {
				w.search(n, at.constant())
				return false
			}
		}
		if b := Logical(n); b != nil {
			w.condition(b, at)
			return false
		}
		return true
	})
}

// function adds a declared function or a literal, and all that is in it.
func (w *walker) function(fn ast.Node, at place) {
	index := w.add(Function, fn, at)
	inside := at.within(index)
	inside.labels = map[string]int{}
	first := w.list(Body(fn).List, inside)
	w.items[index].First = first

	// Only now are all labels known, to which a goto may jump forward.
	for i := index; i < len(w.items) && len(inside.labels) > 0; i++ {
		jump, ok := w.items[i].Node.(*ast.BranchStmt)
		if !ok || jump.Tok != token.GOTO || w.enclosing(i) != index {
			continue
		}
		if target, ok := inside.labels[jump.Label.Name]; ok {
			w.items[i].Target = target
		}
	}
}

// enclosing gives the function that holds a statement.
func (w *walker) enclosing(i int) int {
	for w.items[i].Kind != Function {
		i = w.items[i].Parent
	}
	return i
}

// list adds the statements of a list, and gives the first.
func (w *walker) list(list []ast.Stmt, at place) int {
	first, previous, labelled, live := None, None, false, at.state
	for _, outer := range list {
		s := Unlabel(outer).(ast.Stmt)
		if s != outer {
			labelled, at.state = true, live
		}
		if _, empty := s.(*ast.EmptyStmt); empty {
			continue
		}

		i := w.add(Statement, s, at)
		w.items[i].Previous, w.items[i].Front, w.items[i].Labelled = previous, outer.Pos(), labelled
		for l, ok := outer.(*ast.LabeledStmt); ok; l, ok = l.Stmt.(*ast.LabeledStmt) {
			at.labels[l.Label.Name] = i
		}
		if first == None {
			first = i
		}
		previous, labelled = i, false

		closed := len(w.closed)
		onward := w.statement(s, at.within(i))
		// Code after a plain return is a mistake, and stays missed.
		at = at.behind(decision{yes: onward, never: len(w.closed) > closed && w.ends(s) && !w.alwaysEnds(s)})
	}
	return first
}

// statement adds what is inside a statement. It gives the outcomes that lead
// straight to the next one.
func (w *walker) statement(stmt ast.Stmt, at place) []int {
	switch s := stmt.(type) {
	case *ast.BlockStmt:
		w.list(s.List, at)
	case *ast.IfStmt:
		return w.ifStatement(s, at)
	case *ast.ForStmt:
		w.search(s.Init, at)
		var d decision
		if s.Cond != nil {
			d = w.guard(s, s.Cond, at)
		}
		w.search(s.Post, at.behind(decision{never: d.never}))
		w.list(s.Body.List, at.behind(d))
		return d.no
	case *ast.RangeStmt:
		w.search(s.Key, at)
		w.search(s.Value, at)
		w.search(s.X, at)
		w.list(s.Body.List, at)
	case *ast.SwitchStmt:
		w.search(s.Init, at)
		w.search(s.Tag, at)
		w.choice(s, at)
	case *ast.TypeSwitchStmt:
		w.search(s.Init, at)
		w.search(s.Assign, at)
		w.choice(s, at)
	case *ast.SelectStmt:
		w.choice(s, at)
	default:
		w.search(s, at)
	}
	return nil
}

func (w *walker) ifStatement(s *ast.IfStmt, at place) []int {
	w.search(s.Init, at)
	d := w.guard(s, s.Cond, at)
	w.list(s.Body.List, at.behind(d))

	otherwise := at.behind(d.not())
	switch e := s.Else.(type) {
	case *ast.BlockStmt:
		w.list(e.List, otherwise)
		return nil
	case *ast.IfStmt:
		i := w.add(Statement, e, otherwise)
		w.items[i].ElseIf = true
		return w.ifStatement(e, otherwise.within(i))
	}

	w.items[at.parent].Exits = w.alwaysEnds(s.Body)
	return d.no
}

// guard adds the condition of an if or a for, and notes the ways that it closes.
func (w *walker) guard(s ast.Stmt, cond ast.Expr, at place) decision {
	d := w.condition(cond, at)
	if d.never {
		w.closed[Body(s)] = true
	}
	if d.always {
		w.closed[s] = true
	}
	return d
}
