package mutant

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A finder gathers the mutants of one file.
type finder struct {
	Package
	file  *source.File
	found []*Mutant
	// stack has the nodes around the one that is being visited, the outermost first.
	stack []ast.Node
	// left has the nodes whose code gets no mutants, for a reason that their parent knows.
	left map[ast.Node]bool
	uses useIndex
}

// walk visits parents before their children, which is the order in which switches nest.
func (f *finder) walk() {
	f.left = map[ast.Node]bool{}
	ast.PreorderStack(f.file.Syntax(), nil, func(n ast.Node, stack []ast.Node) bool {
		f.stack = stack
		if f.left[n] || f.isOutOfBounds(n) {
			return false
		}
		if f.function() == nil {
			return true
		}

		if expr, ok := n.(ast.Expr); ok {
			return f.expression(expr)
		}
		if stmt, ok := n.(ast.Stmt); ok {
			f.statement(stmt)
		}
		return true
	})
}

// isOutOfBounds reports whether code must stay as it is: constants, types, and functions
// that may call nothing. It is also true of code that nobody would write a test for.
func (f *finder) isOutOfBounds(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.GenDecl:
		return n.Tok != token.VAR
	case *ast.FuncDecl:
		return hasPragma(n.Doc) || f.isErrorText(n)
	case ast.Expr:
		return f.Info.Types[n].IsType()
	case ast.Stmt:
		return f.onlyLogs(n)
	}
	return false
}

func hasPragma(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:nosplit") })
}

// expression adds the mutants of an expression itself. It reports whether its parts may have any.
func (f *finder) expression(expr ast.Expr) bool {
	if f.isConstant(expr) {
		f.offByOne(expr)
		return false
	}

	if f.isCondition() {
		f.negateCondition(expr)
	}
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		f.binary(e)
	case *ast.CallExpr:
		for _, arg := range f.hintsAndText(e) {
			f.left[arg] = true
		}
	}
	return true
}

func (f *finder) statement(stmt ast.Stmt) {
	if f.isListed(stmt) && f.isDroppable(stmt) {
		f.drop(stmt)
	}

	switch s := stmt.(type) {
	case *ast.IncDecStmt:
		f.step(s)
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.ReturnStmt:
		if f.isListed(stmt) {
			f.results(s)
		}
	}
}

// add completes a mutant that replaces the node.
func (f *finder) add(n ast.Node, m Mutant) {
	m.File, m.Pos, m.End, m.rank = f.file, n.Pos(), n.End(), len(f.found)
	m.Symbol, m.subject = source.SymbolAt(f.file.Syntax(), n.Pos()), cmp.Or(m.subject, f.text(n))
	for _, around := range append(slices.Clip(f.stack), n) {
		if _, ok := around.(ast.Stmt); ok {
			m.Statement = around.Pos()
		}
	}
	f.found = append(f.found, &m)
}

// up gives the node so many levels above the one that is being visited.
func (f *finder) up(levels int) ast.Node { return f.stack[len(f.stack)-levels] }

// function gives the innermost function whose body or signature holds the node, or nil.
func (f *finder) function() ast.Node {
	for _, n := range slices.Backward(f.stack) {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return n
		}
	}
	return nil
}

// isListed reports whether a statement is one of a block or a clause,
// where an if statement can stand in its place.
func (f *finder) isListed(stmt ast.Stmt) bool {
	list := listOf(f.up(1))
	return len(list) > 0 && list[0].Pos() <= stmt.Pos()
}

// listOf gives the statements of a block or a clause.
func listOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// isCondition reports whether an if, a for or a switch without a tag decides by the
// expression being visited.
func (f *finder) isCondition() bool {
	switch f.up(1).(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return true
	case *ast.CaseClause:
		stmt, ok := f.up(3).(*ast.SwitchStmt)
		return ok && stmt.Tag == nil
	}
	return false
}
