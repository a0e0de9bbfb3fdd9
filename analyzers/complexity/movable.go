package complexity

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/qualitygate/qualitygate/internal/source/lexical"
)

// A function that needs more variables than these is no easier to read than the
// lines that it replaces. An error does not count.
const (
	maxParameters = 5
	maxResults    = 2
)

// An exit says how control leaves a piece. A higher one is harder to move out.
type exit int

const (
	// atEnd is a piece that a plain call can replace.
	atEnd exit = iota
	// onError is one that also returns errors, which its caller must then pass on.
	onError
	// stuck is one that steers the code around it.
	stuck
)

func exitsOf(p piece) exit {
	worst := atEnd
	for _, s := range p.statements() {
		ast.PreorderStack(s, nil, func(n ast.Node, stack []ast.Node) bool {
			worst = max(worst, p.exitAt(n, stack))
			return !isFunction(n)
		})
	}
	return worst
}

// exitAt classes one node of the piece. The stack has the nodes around it in the piece.
func (p piece) exitAt(n ast.Node, stack []ast.Node) exit {
	last := p.to == len(p.list)
	switch n := n.(type) {
	case *ast.ReturnStmt:
		if p.endsFunction() {
			return atEnd
		}
		if returnsError(n, stack) {
			return onError
		}
		return stuck
	case *ast.DeferStmt:
		if !last || !isFunction(p.owner) {
			return stuck
		}
	case *ast.BranchStmt:
		// At the end of a loop's body, continue becomes return.
		becomesReturn := last && isLoop(p.owner) && n.Tok == token.CONTINUE && n.Label == nil
		if !becomesReturn && !slices.ContainsFunc(stack, func(around ast.Node) bool { return isTarget(around, n) }) {
			return stuck
		}
	case *ast.Ident:
		if n.Name == "recover" { // it works only in the deferred function itself
			return stuck
		}
	}
	return atEnd
}

// endsFunction reports whether `return f(...)` can replace the piece.
func (p piece) endsFunction() bool {
	_, returns := p.list[p.to-1].(*ast.ReturnStmt)
	return returns || p.to == len(p.list) && isFunction(p.owner)
}

// returnsError matches a return under `if err != nil`, and one whose last result
// is a new error.
func returnsError(n *ast.ReturnStmt, stack []ast.Node) bool {
	if len(n.Results) == 0 {
		return false
	}
	result := n.Results[len(n.Results)-1]
	if call, ok := result.(*ast.CallExpr); ok {
		if name := types.ExprString(call.Fun); name == "fmt.Errorf" || name == "errors.New" {
			return true
		}
	}

	if len(stack) < 2 || isNil(result) {
		return false
	}
	around, ok := stack[len(stack)-2].(*ast.IfStmt)
	return ok && around.Body == stack[len(stack)-1] && testsError(around)
}

// isTarget reports whether a break, continue or fallthrough stays within the node.
func isTarget(n ast.Node, branch *ast.BranchStmt) bool {
	if branch.Label != nil {
		labeled, ok := n.(*ast.LabeledStmt)
		return ok && labeled.Label.Name == branch.Label.Name
	}
	if branch.Tok == token.CONTINUE {
		return isLoop(n)
	}
	return isLoop(n) || hasClauses(n)
}

func isFunction(n ast.Node) bool {
	switch n.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return true
	}
	return false
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func hasClauses(n ast.Node) bool {
	switch n.(type) {
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// globalsIn gives the identifiers that refer to something outside a function.
func globalsIn(fn ast.Node) map[*ast.Ident]bool {
	globals := map[*ast.Ident]bool{}
	lexical.Free(fn, func(use lexical.Use) { globals[use.Ident] = true })
	return globals
}

// fewVariables reports whether a piece would need only few parameters and results.
func fewVariables(p piece, globals map[*ast.Ident]bool) bool {
	body := &ast.BlockStmt{List: p.statements()}
	assigned := assignedIn(body)
	parameters, results := map[string]bool{}, map[string]bool{}
	for _, id := range localsUsedIn(body, globals) {
		parameters[id.Name] = true
		if assigned[id] {
			results[id.Name] = true
		}
	}

	// The code below uses the piece's own variables where it alone cannot explain them.
	fromAbove := map[*ast.Ident]bool{}
	for _, id := range localsUsedIn(&ast.BlockStmt{List: p.list[p.from:]}, globals) {
		fromAbove[id] = true
	}
	for _, id := range localsUsedIn(&ast.BlockStmt{List: p.list[p.to:]}, globals) {
		if !fromAbove[id] {
			results[id.Name] = true
		}
	}
	return len(parameters) <= maxParameters && (len(results) <= maxResults || p.endsFunction())
}

// localsUsedIn gives the uses of variables that the function declares outside of the block.
func localsUsedIn(body *ast.BlockStmt, globals map[*ast.Ident]bool) []*ast.Ident {
	var locals []*ast.Ident
	lexical.Free(body, func(use lexical.Use) {
		if !globals[use.Ident] && !use.Key && use.Ident.Name != "err" {
			locals = append(locals, use.Ident)
		}
	})
	return locals
}

// assignedIn gives the expressions that are assigned to, or whose address is taken.
func assignedIn(body *ast.BlockStmt) map[ast.Expr]bool {
	assigned := map[ast.Expr]bool{}
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				assigned[target] = true
			}
		case *ast.IncDecStmt:
			assigned[n.X] = true
		case *ast.UnaryExpr:
			assigned[n.X] = n.Op == token.AND
		}
	}
	return assigned
}
