package mutant

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/probe"
)

// A Site says how a mutant's switch calls the runtime.
type Site struct {
	// Runtime is the name of the function that says whether a mutant is on, and the prefix of its helpers.
	Runtime string
	Number  int
}

// on is an untyped condition, so that it goes with any boolean type.
func (s Site) on() string  { return fmt.Sprintf("%s(%d)!=0", s.Runtime, s.Number) }
func (s Site) off() string { return fmt.Sprintf("%s(%d)==0", s.Runtime, s.Number) }

// call opens a call of a helper.
func (s Site) call(helper string) string { return fmt.Sprintf("%s%s(%d,", s.Runtime, helper, s.Number) }

// A toggle gives the edits that put a mutant behind a switch. They add no line, and each
// operand stays where it is, with its own switches. closing go after the code.
type toggle func(Site) (opening, closing []probe.Edit)

// Switches gives the edits for the mutants of one file.
func Switches(sites map[*Mutant]Site) []probe.Edit {
	var mutants []*Mutant
	for m := range sites {
		mutants = append(mutants, m)
	}
	slices.SortFunc(mutants, func(a, b *Mutant) int { return cmp.Compare(a.rank, b.rank) })

	// At one place, what ends there comes first, from the inside out.
	var openings, closings []probe.Edit
	for _, m := range mutants {
		opening, closing := m.toggle(sites[m])
		openings, closings = append(openings, opening...), append(closings, closing...)
	}
	slices.Reverse(closings)
	return append(closings, openings...)
}

func insert(pos token.Pos, text string) probe.Edit { return probe.Edit{Pos: pos, End: pos, Text: text} }

func replace(pos token.Pos, old token.Token, text string) probe.Edit {
	return probe.Edit{Pos: pos, End: pos + token.Pos(len(old.String())), Text: text}
}

func around(n ast.Node, before, after string, inside ...probe.Edit) (opening, closing []probe.Edit) {
	// The space keeps a keyword such as return apart from a name.
	return append([]probe.Edit{insert(n.Pos(), " "+before)}, inside...), []probe.Edit{insert(n.End(), after)}
}

func inverted(cond ast.Expr) toggle {
	return func(s Site) (_, _ []probe.Edit) { return around(cond, "((", ")!=("+s.on()+"))") }
}

// deMorgan inverts both operands and the result, which turns && into || and the reverse.
func deMorgan(e *ast.BinaryExpr) toggle {
	return func(s Site) (opening, closing []probe.Edit) {
		for _, part := range []ast.Expr{e, e.X, e.Y} {
			before, after := inverted(part)(s)
			opening, closing = append(opening, before...), append(closing, after...)
		}
		return opening, closing
	}
}

// skipped notes each time that the operand decides the outcome.
func skipped(op token.Token, operand ast.Expr) toggle {
	return func(s Site) (_, _ []probe.Edit) {
		if op == token.LAND {
			return around(operand, "("+s.on()+"||(", ")||"+s.call("differs")+")!=0)")
		}
		return around(operand, "("+s.off()+"&&(", ")&&"+s.call("differs")+")==0)")
	}
}

func compared(e *ast.BinaryExpr) toggle {
	return func(s Site) (_, _ []probe.Edit) {
		return around(e, "("+s.call(helpers[e.Op]), ")!=0)", replace(e.OpPos, e.Op, ","))
	}
}

// secondOperand gives what goes before and after the second argument of an operator's helper.
func secondOperand(s Site, op token.Token) (before, after string) {
	if op == token.SHL || op == token.SHR {
		return "," + s.Runtime + "count(", "))"
	}
	return ",", ")"
}

func computed(e *ast.BinaryExpr, instance string) toggle {
	return func(s Site) (_, _ []probe.Edit) {
		between, after := secondOperand(s, e.Op)
		return around(e, s.call(helpers[e.Op]+instance), after, replace(e.OpPos, e.Op, between))
	}
}

func assigned(stmt *ast.AssignStmt, op token.Token, target string) toggle {
	return func(s Site) (_, _ []probe.Edit) {
		between, after := secondOperand(s, op)
		return around(stmt, "", after, replace(stmt.TokPos, stmt.Tok, "="+s.call(helpers[op])+target+between))
	}
}

func stepped(stmt *ast.IncDecStmt, target string) toggle {
	return func(s Site) (_, _ []probe.Edit) {
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[stmt.Tok]
		return []probe.Edit{replace(stmt.TokPos, stmt.Tok, "="+s.call(helpers[op])+target+",1)")}, nil
	}
}

func chosen(literal *ast.BasicLit, typeName, other string) toggle {
	return func(s Site) (_, _ []probe.Edit) {
		return around(literal, s.call("choose["+typeName+"]"), ","+other+")")
	}
}

func guarded(stmt ast.Stmt) toggle {
	return func(s Site) (_, _ []probe.Edit) { return around(stmt, "if "+s.off()+"{", "}") }
}

// preceded puts a mutated return before the real one. Only one mutant is ever on, so the
// copy needs no switches. at is where the real one must go on.
func preceded(stmt *ast.ReturnStmt, mutated string, at token.Position) toggle {
	return func(s Site) (_, _ []probe.Edit) {
		text := " if " + s.on() + "{" + mutated + "};"
		if strings.Contains(mutated, "\n") {
			text += fmt.Sprintf("/*line :%d:1*/", at.Line)
		}
		return []probe.Edit{insert(stmt.Pos(), text)}, nil
	}
}
