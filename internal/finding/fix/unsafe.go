package fix

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// MarkUnsafe says so in the remedy of each finding whose fix would lose something.
func (p *Planner) MarkUnsafe(findings []finding.Finding) {
	for i, f := range findings {
		if !p.editable(f) {
			continue
		}
		if loss := p.loss(f); loss != "" {
			findings[i].Remedy = cmp.Or(f.Remedy, "there is a fix") + " (unsafe: it would " + loss + ", so only --unsafe-fixes applies it)"
		}
	}
}

// loss says what a fix would lose, or gives "" for a safe one.
func (p *Planner) loss(f finding.Finding) string {
	edits := editsByFile(f)
	for _, e := range f.Edits {
		if loss := lossIn(p.files[e.File], edits[e.File]); loss != "" {
			return loss
		}
		delete(edits, e.File)
	}
	return ""
}

func lossIn(file *source.File, edits []finding.Edit) string {
	// Most fixes are cleared without parsing their result.
	deletes := onlyDeletes(file, edits)
	if !deletes && !slices.ContainsFunc(edits, func(e finding.Edit) bool { return touchesComment(file, e) }) {
		return ""
	}

	edited, err := editedSyntax(file, edits)
	switch {
	case err != nil:
		return "" // Plan rejects it, and says why
	case deletes && effects(edited) < effects(file.Syntax()):
		return "delete statements"
	case dropsComment(file.Syntax(), edited):
		return "drop a comment"
	}
	return ""
}

func editedSyntax(file *source.File, edits []finding.Edit) (*ast.File, error) {
	text, err := applyEdits(file, edits)
	if err != nil {
		return nil, err
	}
	return parse(token.NewFileSet(), file.Name(), text)
}

func touchesComment(file *source.File, e finding.Edit) bool {
	start, groups := file.Syntax().FileStart, file.Syntax().Comments
	i := sort.Search(len(groups), func(i int) bool { return int(groups[i].End()-start) >= e.Start })
	return i < len(groups) && int(groups[i].Pos()-start) <= e.End
}

// onlyDeletes reports whether the edits take code out of a declaration and put
// none into it. A fix that does both rewrites the code, as when a loop becomes a call.
func onlyDeletes(file *source.File, edits []finding.Edit) bool {
	start, decls := file.Syntax().FileStart, file.Syntax().Decls
	inserts := map[int]bool{} // by declaration
	for _, e := range edits {
		// A rule may replace far more text than it changes.
		from, inserted := trimCommon(string(file.Text()[e.Start:e.End]), e.Text)
		i := sort.Search(len(decls), func(i int) bool { return int(decls[i].End()-start) > e.Start+from })
		inserts[i] = inserts[i] || strings.TrimSpace(inserted) != ""
	}

	for _, inserted := range inserts {
		if !inserted {
			return true
		}
	}
	return false
}

// trimCommon gives the length of the prefix that text shares with old, and text
// without that prefix and without the suffix that they share.
func trimCommon(old, text string) (prefix int, rest string) {
	for prefix < min(len(old), len(text)) && old[prefix] == text[prefix] {
		prefix++
	}
	old, text = old[prefix:], text[prefix:]

	suffix := 0
	for suffix < min(len(old), len(text)) && old[len(old)-1-suffix] == text[len(text)-1-suffix] {
		suffix++
	}
	return prefix, text[:len(text)-suffix]
}

// effects counts the statements that do something.
func effects(file *ast.File) int {
	count := 0
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		if hasEffect(n, stack) {
			count++
		}
		return true
	})
	return count
}

// hasEffect is false for a compound statement, whose parts are counted instead.
func hasEffect(n ast.Node, stack []ast.Node) bool {
	switch n := n.(type) {
	case *ast.ExprStmt, *ast.SendStmt, *ast.IncDecStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	case *ast.DeclStmt:
		return callsOrReceives(n)
	case *ast.AssignStmt:
		return !assignsToItself(n) || callsOrReceives(n)
	case *ast.ReturnStmt:
		return n.Results != nil || !endsFunction(n, stack)
	case *ast.BranchStmt:
		return !endsCase(n, stack[len(stack)-1])
	}
	return false
}

// assignsToItself matches x = x and x := x.
func assignsToItself(s *ast.AssignStmt) bool {
	return (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) &&
		slices.EqualFunc(s.Lhs, s.Rhs, func(l, r ast.Expr) bool { return types.ExprString(l) == types.ExprString(r) })
}

func callsOrReceives(s ast.Stmt) bool {
	for n := range ast.Preorder(s) {
		_, call := n.(*ast.CallExpr)
		if unary, ok := n.(*ast.UnaryExpr); call || ok && unary.Op == token.ARROW {
			return true
		}
	}
	return false
}

// endsFunction matches the last statement in the body of a function.
func endsFunction(s ast.Stmt, stack []ast.Node) bool {
	switch stack[len(stack)-2].(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		body := stack[len(stack)-1].(*ast.BlockStmt).List
		return s == body[len(body)-1]
	}
	return false
}

// endsCase matches a break without a label at the end of a case.
func endsCase(s *ast.BranchStmt, parent ast.Node) bool {
	_, inCase := parent.(*ast.CaseClause)
	return inCase && s.Tok == token.BREAK && s.Label == nil && s.End() == parent.End()
}
