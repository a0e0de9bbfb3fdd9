// Package item lists what coverage counts in a file: statements, functions and
// branch outcomes. The list depends on the syntax alone, so an index in it names
// the same item on every platform. Stored data relies on that: a change to the
// items or to their order needs a new version of its format.
package item

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A Kind says what an item is, and so what its Node is.
type Kind uint8

// The kinds of item.
const (
	Statement Kind = iota // a statement, without its labels
	Function              // an *ast.FuncDecl or *ast.FuncLit
	True                  // a leaf condition; its False is the next item
	False                 // the same leaf
	Clause                // an *ast.CaseClause or *ast.CommClause
	NoMatch               // a switch without a default
)

// Outcome reports whether items of the kind count as branches.
func (k Kind) Outcome() bool { return k >= True }

// A State is what is known of an item. Of two runs' states, the greater holds.
type State uint8

// The states of an item.
const (
	Unbuilt  State = iota // a build constraint or a constant condition rules it out
	Constant              // the compiler decides it, so there is nothing to test
	Missed
	Unknown // a plain profile cannot tell
	Covered
)

// None stands for the index of an item that there is not.
const None = -1

// An Item is one thing to cover. It comes after its Parent, Previous and Via.
type Item struct {
	Kind Kind
	Node ast.Node
	// Initial is the state before anything has run.
	Initial State
	// Parent is the statement or function that holds the item.
	Parent int
	// Previous is the statement before this one in its list.
	Previous int
	// Via are the outcomes that lead here and nowhere else.
	Via []int
	// First is the first statement of a function or clause.
	First int
	// Target is the statement that a goto jumps to.
	Target int
	// Front is where a statement's labels begin, or else the statement.
	Front token.Pos
	// Labelled is set for a statement that a goto may reach.
	Labelled bool
	// ElseIf is set for an if statement that follows "else".
	ElseIf bool
	// Exits is set for an if statement that has no else, and whose body cannot fall out.
	Exits bool
}

// Facts are what only a type checker knows of a package: the Types of its Info.
// Nil knows of no constant.
type Facts map[ast.Expr]types.TypeAndValue

// panics reports whether e calls the built-in panic.
func (f Facts) panics(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok && f[call.Fun].IsBuiltin() && types.ExprString(call.Fun) == "panic"
}

// List gives the items of a file.
func List(file *ast.File, facts Facts) []Item {
	w := walker{flow: flow{Facts: facts, closed: map[ast.Node]bool{}}}
	top := place{parent: None, state: Missed}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); !ok {
			w.search(decl, top)
		} else if fn.Body != nil && fn.Name.Name != "_" && !marker(fn) {
			w.function(fn, top)
		}
	}
	return w.items
}

// marker reports whether a method exists only to put its type in an interface.
// Without a statement, it can have no result.
func marker(fn *ast.FuncDecl) bool {
	return fn.Recv != nil && !fn.Name.IsExported() && len(fn.Body.List) == 0 && fn.Type.Params.NumFields() == 0
}

// Initial gives the items' states before anything has run.
func Initial(items []Item) []State {
	states := make([]State, len(items))
	for i, it := range items {
		states[i] = it.Initial
	}
	return states
}

// AllUnbuilt reports whether the states are those of code of which no run has built any.
func AllUnbuilt(states []State) bool {
	return slices.Contains(states, Unbuilt) && slices.Max(states) < Missed
}

// Join raises each of the states to that of the same item in more.
func Join(states, more []State) {
	for i, s := range more {
		states[i] = max(states[i], s)
	}
}
