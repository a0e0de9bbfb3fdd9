// Package lexical tells, from syntax alone, which identifiers of a declaration
// refer to something outside it: a package-level name, an import or a builtin.
package lexical

import (
	"go/ast"
	"go/token"
)

// A Use is an identifier that no local declaration explains.
type Use struct {
	Ident *ast.Ident
	// Selected is M where the identifier is the x of x.M.
	Selected string
	// Key marks the key of a composite literal, which may name a field instead.
	Key bool
}

// Free calls visit for each use in a package-level function or spec. A type's
// mention of itself in its own spec is none.
func Free(decl ast.Node, visit func(Use)) {
	w := &walker{locals: map[string]int{}, visit: visit}
	w.walk(decl)
}

type walker struct {
	locals map[string]int // how many declarations of each name are in scope
	trail  []string       // those declarations, innermost last
	visit  func(Use)
}

// Visit handles the nodes that hold identifiers which are not uses.
func (w *walker) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.Ident:
		w.use(Use{Ident: n})
	case *ast.SelectorExpr:
		w.operand(n.X, Use{Selected: n.Sel.Name})
	case *ast.KeyValueExpr:
		w.operand(n.Key, Use{Key: true})
		w.walk(n.Value)
	case *ast.Field:
		w.walk(n.Type)
	case *ast.FuncDecl:
		w.function(n.Recv, n.Type, n.Body)
	case *ast.FuncLit:
		w.function(nil, n.Type, n.Body)
	case *ast.ValueSpec:
		w.walk(n.Type)
		w.exprs(n.Values)
		w.declare(n.Names...)
	case *ast.TypeSpec:
		w.typeSpec(n)
	case ast.Stmt:
		return w.statement(n)
	default:
		return w
	}
	return nil
}

func (w *walker) statement(s ast.Stmt) ast.Visitor {
	switch s := s.(type) {
	case *ast.AssignStmt:
		w.exprs(s.Rhs)
		w.assign(s.Tok, s.Lhs...)
	case *ast.RangeStmt:
		defer w.leave(len(w.trail))
		w.walk(s.X)
		w.assign(s.Tok, s.Key, s.Value)
		w.walk(s.Body)
	case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.CaseClause, *ast.CommClause:
		return block{w, len(w.trail)}
	case *ast.LabeledStmt:
		w.walk(s.Stmt)
	case *ast.BranchStmt:
	default:
		return w
	}
	return nil
}

// A block visits the children of a node that opens a scope, and then closes it.
type block struct {
	*walker
	mark int
}

// Visit is called with nil after the last child.
func (b block) Visit(n ast.Node) ast.Visitor {
	if n == nil {
		b.leave(b.mark)
		return nil
	}
	return b.walker.Visit(n)
}

func (w *walker) function(receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) {
	defer w.leave(len(w.trail))
	w.declareFields(signature.TypeParams)
	if receiver != nil {
		w.walk(receiver)
	}
	w.walk(signature)
	w.declareFields(receiver, signature.Params, signature.Results)
	if body != nil {
		w.walk(body)
	}
}

func (w *walker) typeSpec(spec *ast.TypeSpec) {
	w.declare(spec.Name)
	defer w.leave(len(w.trail))
	if spec.TypeParams != nil {
		w.declareFields(spec.TypeParams)
		w.walk(spec.TypeParams)
	}
	w.walk(spec.Type)
}

func (w *walker) assign(op token.Token, targets ...ast.Expr) {
	for _, target := range targets {
		if id, ok := target.(*ast.Ident); ok && op == token.DEFINE {
			w.declare(id)
		} else {
			w.walk(target)
		}
	}
}

// operand walks x, which is the given kind of use if it is an identifier.
func (w *walker) operand(x ast.Expr, use Use) {
	if use.Ident, _ = x.(*ast.Ident); use.Ident != nil {
		w.use(use)
	} else {
		w.walk(x)
	}
}

func (w *walker) use(use Use) {
	if name := use.Ident.Name; name != "_" && w.locals[name] == 0 {
		w.visit(use)
	}
}

func (w *walker) declareFields(lists ...*ast.FieldList) {
	for _, list := range lists {
		if list != nil {
			for _, field := range list.List {
				w.declare(field.Names...)
			}
		}
	}
}

func (w *walker) declare(names ...*ast.Ident) {
	for _, id := range names {
		w.locals[id.Name]++
		w.trail = append(w.trail, id.Name)
	}
}

func (w *walker) leave(mark int) {
	for _, name := range w.trail[mark:] {
		w.locals[name]--
	}
	w.trail = w.trail[:mark]
}

func (w *walker) exprs(list []ast.Expr) {
	for _, x := range list {
		w.walk(x)
	}
}

func (w *walker) walk(n ast.Node) {
	if n != nil {
		ast.Walk(w, n)
	}
}
