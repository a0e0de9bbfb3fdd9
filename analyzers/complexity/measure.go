package complexity

import (
	"go/ast"
	"go/token"
)

// A meter takes both scores in one walk.
type meter struct {
	switchOnce, freeGuards bool
	cyclomatic, cognitive  score
	nesting                int
}

// measure gives a function's scores, without the point for recursion. They are
// valid until the next call, which reuses their memory.
func (m *meter) measure(fn ast.Node) (cyclomatic, cognitive score) {
	m.cyclomatic = score{increments: m.cyclomatic.increments[:0]}
	m.cognitive = score{increments: m.cognitive.increments[:0]}

	m.cyclomatic.add(fn.Pos(), "function", 0)
	if literal, ok := fn.(*ast.FuncLit); ok {
		fn = literal.Body // it is nested in nothing
	}
	m.walk(fn)
	return m.cyclomatic, m.cognitive
}

// Visit scores a node and what it holds.
func (m *meter) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.IfStmt:
		if m.freeGuards && isErrorGuard(n) {
			m.walk(n.Init, n.Cond)
			m.nested(n.Body)
			break
		}
		m.branch(n, "if", m.nesting)
	case *ast.ForStmt:
		m.loop(n, n.Body, n.Init, n.Cond, n.Post)
	case *ast.RangeStmt:
		m.loop(n, n.Body, n.Key, n.Value, n.X)
	case *ast.SwitchStmt:
		m.choice(n, "switch", n.Body, n.Init, n.Tag)
	case *ast.TypeSwitchStmt:
		m.choice(n, "switch", n.Body, n.Init, n.Assign)
	case *ast.SelectStmt:
		m.choice(n, "select", n.Body)
	case *ast.FuncLit:
		m.nested(n.Body)
	case *ast.BranchStmt:
		if n.Label != nil {
			m.cognitive.add(n.Pos(), n.Tok.String()+" "+n.Label.Name, 0)
		}
	case *ast.BinaryExpr:
		if !logical(n.Op) {
			return m
		}
		m.condition(n, token.ILLEGAL)
	default:
		return m
	}
	return nil
}

func (m *meter) branch(n *ast.IfStmt, what string, nesting int) {
	m.cyclomatic.add(n.Pos(), what, 0)
	m.cognitive.add(n.Pos(), what, nesting)
	m.walk(n.Init, n.Cond)
	m.nested(n.Body)

	switch other := n.Else.(type) {
	case *ast.IfStmt:
		m.branch(other, "else if", 0)
	case *ast.BlockStmt:
		m.cognitive.add(other.Pos(), "else", 0)
		m.nested(other)
	}
}

func (m *meter) loop(n ast.Stmt, body *ast.BlockStmt, header ...ast.Node) {
	m.cyclomatic.add(n.Pos(), "for", 0)
	m.cognitive.add(n.Pos(), "for", m.nesting)
	m.walk(header...)
	m.nested(body)
}

func (m *meter) choice(n ast.Stmt, what string, body *ast.BlockStmt, header ...ast.Node) {
	m.cognitive.add(n.Pos(), what, m.nesting)
	for _, clause := range body.List {
		if isDefault(clause) {
			continue
		}
		if m.switchOnce && what == "switch" {
			m.cyclomatic.add(n.Pos(), what, 0)
			break
		}
		m.cyclomatic.add(clause.Pos(), "case", 0)
	}
	m.walk(header...)
	m.nested(body)
}

func isDefault(clause ast.Stmt) bool {
	if c, ok := clause.(*ast.CaseClause); ok {
		return c.List == nil
	}
	return clause.(*ast.CommClause).Comm == nil
}

// condition scores the logical operators of x from left to right, across
// parentheses, and gives the last. A run of one operator is one cognitive point.
func (m *meter) condition(x ast.Expr, last token.Token) token.Token {
	binary, ok := ast.Unparen(x).(*ast.BinaryExpr)
	if !ok {
		m.walk(x)
		return last
	}
	last = m.condition(binary.X, last)
	if logical(binary.Op) {
		m.cyclomatic.add(binary.OpPos, binary.Op.String(), 0)
		if binary.Op != last {
			m.cognitive.add(binary.OpPos, binary.Op.String(), 0)
		}
		last = binary.Op
	}
	return m.condition(binary.Y, last)
}

func logical(op token.Token) bool { return op == token.LAND || op == token.LOR }

func (m *meter) nested(body *ast.BlockStmt) {
	m.nesting++
	m.walk(body)
	m.nesting--
}

func (m *meter) walk(nodes ...ast.Node) {
	for _, n := range nodes {
		if n != nil {
			ast.Walk(m, n)
		}
	}
}
