package complexity

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// maxQuote is the most characters of source that a remedy quotes.
const maxQuote = 48

// An account is a score's increments in source order, with running sums.
type account struct {
	increments []increment
	before     []int // the points before each increment, and then the total
}

func (s score) account() account {
	a := account{slices.Clone(s.increments), []int{0}}
	slices.SortStableFunc(a.increments, func(x, y increment) int { return cmp.Compare(x.pos, y.pos) })
	for i, inc := range a.increments {
		a.before = append(a.before, a.before[i]+1+inc.nesting)
	}
	return a
}

func (a account) total() int { return a.before[len(a.increments)] }

// within gives the points that arise inside a node.
func (a account) within(n ast.Node) int {
	upTo := func(pos token.Pos) int {
		return a.before[sort.Search(len(a.increments), func(i int) bool { return a.increments[i].pos >= pos })]
	}
	return upTo(n.End()) - upTo(n.Pos())
}

func (a account) related(fn function) []finding.Related {
	related := make([]finding.Related, len(a.increments))
	for i, inc := range a.increments {
		message := fmt.Sprintf("+%d %s", 1+inc.nesting, inc.what)
		switch {
		case inc.nesting == 1:
			message += ", nested once"
		case inc.nesting > 1:
			message += fmt.Sprintf(", nested %d deep", inc.nesting)
		}
		related[i] = finding.Related{Place: fn.file.At(inc.pos), Message: message}
	}
	return related
}

// remedy says where the points are. It quotes source instead of naming a line,
// so that it stays the same when code above the function moves.
func (a account) remedy(fn function) string {
	total, parts := a.total(), partsOf(fn.node)
	if part, points := a.costliest(parts); points*4 >= total && points > 1 {
		return fmt.Sprintf("%s holds %d of the %d points: simplify it, or move it into a function of its own",
			describe(fn, part, parts), points, total)
	}
	what, points := a.commonest()
	advice := "split the function into its steps"
	if what == "case" {
		advice = "use a table, or set complexity.switch-once"
	}
	return fmt.Sprintf("no one part stands out, and `%s` accounts for %d of the %d points: %s", what, points, total, advice)
}

// costliest gives the part with the most points, of those that would leave a
// quarter of the points behind. Moving out a larger part only moves the finding.
func (a account) costliest(parts []ast.Node) (part ast.Node, most int) {
	for _, n := range parts {
		if points := a.within(n); points > most && points*4 <= a.total()*3 {
			part, most = n, points
		}
	}
	return part, most
}

// partsOf gives what could be moved out of a function, in source order.
func partsOf(fn ast.Node) []ast.Node {
	var parts []ast.Node
	ast.PreorderStack(fn, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n.(type) {
		case *ast.IfStmt:
			if _, elseIf := stack[len(stack)-1].(*ast.IfStmt); !elseIf {
				parts = append(parts, n)
			}
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt,
			*ast.CaseClause, *ast.CommClause, *ast.FuncLit:
			parts = append(parts, n)
		}
		return true
	})
	return parts
}

// commonest gives the kind of increment that adds the most points.
func (a account) commonest() (what string, most int) {
	points := map[string]int{}
	for _, inc := range a.increments {
		if points[inc.what] += 1 + inc.nesting; points[inc.what] > most {
			what, most = inc.what, points[inc.what]
		}
	}
	return what, most
}

// describe quotes a part, and says which it is if others begin the same way.
func describe(fn function, part ast.Node, parts []ast.Node) string {
	text := quote(fn, part)
	nth, alike := 0, 0
	for _, n := range parts {
		if quote(fn, n) == text {
			if alike++; n == part {
				nth = alike
			}
		}
	}
	if alike == 1 {
		return "`" + text + "`"
	}
	return fmt.Sprintf("`%s` (number %d of %d)", text, nth, alike)
}

// wholeStrings matches code up to a string that is cut short: half a secret is
// one that no report can know to mask.
var wholeStrings = regexp.MustCompile("^(?:[^\"`]|\"[^\"]*\"|`[^`]*`)*[\"`]?")

// quote gives the start of a node's first line.
func quote(fn function, n ast.Node) string {
	start := fn.file.Syntax().FileStart
	head := fn.file.Text()[n.Pos()-start : min(n.End(), n.Pos()+8*maxQuote)-start]
	line, _, _ := strings.Cut(string(head), "\n")
	line, _, _ = strings.Cut(line, " // ")
	text := []rune(strings.TrimRight(strings.Join(strings.Fields(line), " "), " {:"))
	if len(text) > maxQuote {
		return wholeStrings.FindString(string(text[:maxQuote])) + "..."
	}
	return string(text)
}
