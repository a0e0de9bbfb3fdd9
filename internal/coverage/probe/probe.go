// Package probe rewrites source so that running it sets a flag for each item
// that it covers. Probes are inserted as text and add no line, so positions in
// failures and stack traces stay true.
package probe

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
)

// An Edit replaces the text from Pos up to End.
type Edit struct {
	Pos, End token.Pos
	Text     string
}

// Apply gives a file's text with the edits. Those at one place keep their order.
func Apply(syntax *ast.File, text []byte, edits []Edit) []byte {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Pos, b.Pos) })

	var out bytes.Buffer
	done := 0
	for _, e := range edits {
		out.Write(text[done : e.Pos-syntax.FileStart])
		out.WriteString(e.Text)
		done = int(e.End - syntax.FileStart)
	}
	out.Write(text[done:])
	return out.Bytes()
}

func insert(pos token.Pos, text string) Edit { return Edit{pos, pos, text} }

// maxInlined is the number of items in a function above which its probes are not
// inlined. Each would add blocks, and the compiler's time grows with their square.
const maxInlined = 400

// Probes gives the edits that make a file's items set the flags from first on.
func (r Runtime) Probes(items []item.Item, first int) []Edit {
	name := r.Name
	hit := func(i int) string { return fmt.Sprintf("%s(%d)", name, first+i) }

	var edits []Edit
	for i, it := range items {
		if it.Parent == item.None {
			name = r.probeFor(items[i:])
		}

		// A constant must stay one, and the first statement speaks for its body.
		if it.Initial == item.Constant || it.First != item.None {
			continue
		}
		switch it.Kind {
		case item.Statement:
			edits = append(edits, statement(items, i, hit)...)
		case item.Function:
			edits = append(edits, insert(item.Body(it.Node).Lbrace+1, hit(i)+";"))
		case item.Clause:
			arm, _ := item.ArmOf(it.Node)
			edits = append(edits, insert(arm.Colon+1, hit(i)+";"))
		case item.NoMatch:
			edits = append(edits, insert(item.Body(it.Node).Lbrace+1, "default:"+hit(i)+";"))
		case item.True:
			// c becomes ((c)&&hit(true)==0||hit(false)!=0). The comparisons are untyped,
			// so a named boolean keeps its type.
			edits = append(edits, insert(it.Node.Pos(), "(("),
				insert(it.Node.End(), fmt.Sprintf(")&&%s==0||%s!=0)", hit(i), hit(i+1))))
		}
	}
	return edits
}

// probeFor names the probe for the outermost function with which the items begin.
func (r Runtime) probeFor(items []item.Item) string {
	if len(items) > maxInlined && items[maxInlined].Node.Pos() < items[0].Node.End() {
		return r.Name + "call"
	}
	return r.Name
}

// statement puts a probe before the labels, which must stay on their loop. A
// goto passes that probe by, so it sets the flag itself.
func statement(items []item.Item, i int, hit func(int) string) []Edit {
	it := items[i]
	if it.ElseIf {
		return []Edit{insert(it.Front, "{"+hit(i)+";"), insert(it.Node.End(), "}")}
	}

	text := hit(i) + ";"
	// The target may be a goto itself, and they may form a ring.
	for seen := map[int]bool{i: true}; items[i].Target != item.None && !seen[items[i].Target]; {
		i = items[i].Target
		text, seen[i] = text+hit(i)+";", true
	}
	return []Edit{insert(it.Front, text)}
}

// Read gives the states of a file's items, from their flags. An item that has
// not run keeps its initial state.
func Read(items []item.Item, flags []byte) []item.State {
	states := item.Initial(items)
	for i, it := range items {
		if flags[i] != 0 || it.First != item.None && it.Initial != item.Constant && flags[it.First] != 0 {
			states[i] = item.Covered
		}
	}
	return states
}
