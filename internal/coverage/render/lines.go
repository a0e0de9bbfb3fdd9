package render

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
)

// A line is a record of the formats that know nothing finer.
type line struct {
	number int
	hit    bool
	// outcomes index the file's items.
	outcomes []int
}

// linesOf gives the lines that count. These formats allow a branch only on such a
// line, so an outcome on a line without a statement, like that of a case, goes to
// the line of the statement that holds it. The totals then stay the same as ours.
func linesOf(f *verdict.File) []*line {
	lines := map[int]*line{}
	for number, status := range f.Lines {
		if status.Counted() {
			lines[number] = &line{number: number, hit: status == verdict.Covered}
		}
	}

	for i, it := range f.Items {
		if !it.Kind.Outcome() || !f.Status[i].Counted() {
			continue
		}
		number := f.Place(i).Line
		if lines[number] == nil && it.Parent != item.None {
			number = f.Place(it.Parent).Line
		}

		// Only a variable's initialiser has outcomes and no statement.
		l := cmp.Or(lines[number], &line{number: number})
		l.hit = l.hit || f.Status[i] == verdict.Covered
		l.outcomes, lines[number] = append(l.outcomes, i), l
	}
	return slices.SortedFunc(maps.Values(lines), func(a, b *line) int { return a.number - b.number })
}

// A function is a record of a function that counts.
type function struct {
	name      string
	line, end int
	hit       bool
}

// functionsOf gives each function a name that no other in the file has.
func functionsOf(f *verdict.File) []function {
	var functions []function
	seen := map[string]int{}
	for i, it := range f.Items {
		if it.Kind != item.Function {
			continue
		}

		name := f.Symbol(i)
		if _, literal := it.Node.(*ast.FuncLit); literal {
			name += ".func"
			seen[name]++
			name += fmt.Sprint(seen[name])
		} else if seen[name]++; seen[name] > 1 {
			name += fmt.Sprint(".", seen[name])
		}

		if at := f.Span(it.Node); f.Status[i].Counted() {
			functions = append(functions, function{name, at.Line, at.EndLine, f.Status[i] == verdict.Covered})
		}
	}
	return functions
}

// times gives the count of something that we know only to have happened or not.
func times(hit bool) int {
	if hit {
		return 1
	}
	return 0
}
