package profile

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"sort"

	"golang.org/x/tools/cover"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A span is a stretch of a file.
type span struct{ pos, end token.Pos }

// A run is statements that Go's tool counts as one. Up to Go 1.26 its block is the
// whole span. Later blocks are its pieces between blank lines and comments, and
// leave out the braces.
type run struct {
	span
	// starts are where such a piece can begin, and ends where one of the blocks
	// that we write ourselves can end.
	starts, ends []token.Pos
	// blocks are those that profiles have of it.
	blocks []*tally
}

// A file is a source file and its blocks.
type file struct {
	*source.File
	// counted is nil for a file that is not in the scope.
	counted *scope.File
	scope.Compiled
	lines *token.File
	// runs are in the order of their beginnings.
	runs []*run
	// moved has the runs by the positions that //line directives give them.
	moved   map[cover.ProfileBlock]*run
	tallies map[span]*tally

	touched bool
	// comparisons are those that have yet to prove something, and outnumbered the
	// statements of those that have.
	comparisons []comparison
	outnumbered []*ast.IfStmt
}

func newFile(src *source.File, counted *scope.File, compiled scope.Compiled) *file {
	f := &file{File: src, counted: counted, Compiled: compiled}
	if counted == nil {
		return f
	}

	f.lines = src.Fset().File(src.Syntax().FileStart)
	f.divide()
	if movesLines(src) {
		f.move()
	}
	slices.SortStableFunc(f.runs, func(a, b *run) int { return cmp.Compare(a.pos, b.pos) })
	f.comparisons = f.comparable()
	return f
}

// divide finds the runs, in the order in which Go's tool does.
func (f *file) divide() {
	opens := map[ast.Node]token.Pos{} // an else begins right after the keyword
	ast.Inspect(f.Syntax(), func(n ast.Node) bool {
		if arm, ok := item.ArmOf(n); ok {
			f.divideList(arm.Body, arm.Colon+1, span{arm.Colon + 1, n.End()}, false)
		}
		switch n := n.(type) {
		case *ast.IfStmt:
			if pos, isElse := opens[n]; isElse {
				f.divideList([]ast.Stmt{n}, pos, span{}, false)
			}
			if n.Else != nil {
				opens[n.Else] = f.afterElse(n)
			}
		case *ast.BlockStmt:
			if pos := cmp.Or(opens[n], n.Lbrace); !holdsClauses(n) {
				f.divideList(n.List, pos, span{pos + 1, n.End()}, true)
			}
		}
		return true
	})
}

func holdsClauses(b *ast.BlockStmt) bool {
	if len(b.List) == 0 {
		return false
	}
	_, ok := item.ArmOf(b.List[0])
	return ok
}

func (f *file) afterElse(s *ast.IfStmt) token.Pos {
	start := f.Syntax().FileStart
	between := f.Text()[s.Body.End()-start : s.Else.Pos()-start]
	var words scanner.Scanner
	words.Init(token.NewFileSet().AddFile("", 1, len(between)), between, nil, 0)
	pos, _, _ := words.Scan()
	return s.Body.End() + pos - 1 + token.Pos(len("else"))
}

// divideList adds the runs of a list that opens at pos. whole is the run of an
// empty list, and a braced list that nothing breaks up reaches as far.
func (f *file) divideList(list []ast.Stmt, pos token.Pos, whole span, braced bool) {
	if len(list) == 0 {
		f.runs = append(f.runs, &run{span: whole, starts: []token.Pos{whole.pos}})
		return
	}

	r := &run{span: span{pos: pos}}
	finish := func(end, next token.Pos) {
		r.end = end
		if r.pos != end {
			r.starts = append(r.starts, r.pos)
			f.runs = append(f.runs, r)
		}
		r, braced = &run{span: span{pos: next}}, false
	}

	for i, s := range list {
		// A label ends a run, since a goto may enter there.
		for l, ok := s.(*ast.LabeledStmt); ok && !keepsLabel(l.Stmt); l, ok = s.(*ast.LabeledStmt) {
			s = l.Stmt
			finish(l.Pos(), s.Pos())
		}
		r.starts, r.ends = append(r.starts, s.Pos(), item.Unlabel(s).Pos()), append(r.ends, item.Head(s))

		switch head := boundary(s); {
		case head < s.End() || jumps(s):
			finish(head, list[min(i+1, len(list)-1)].Pos())
		case i == len(list)-1 && braced:
			finish(whole.end, 0)
		case i == len(list)-1:
			finish(head, 0)
		}
	}
}

// boundary is where a statement ends its run, if that is before its own end. Go's
// tool overlooks a function literal in the guard of a type switch.
func boundary(s ast.Stmt) token.Pos {
	head := item.Head(s)
	if sw, ok := item.Unlabel(s).(*ast.TypeSwitchStmt); ok && head > sw.Assign.Pos() {
		return sw.Body.Lbrace
	}
	return head
}

// keepsLabel reports whether break or continue may name the statement's label. Go's
// tool puts no counter between the two.
func keepsLabel(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// jumps goes by the name of panic, as Go's tool does.
func jumps(s ast.Stmt) bool {
	if e, ok := s.(*ast.ExprStmt); ok {
		call, ok := e.X.(*ast.CallExpr)
		return ok && len(call.Args) == 1 && types.ExprString(call.Fun) == "panic"
	}
	_, ok := s.(*ast.BranchStmt)
	return ok
}

// move works out where Go up to 1.26 says that each run is. It follows //line
// directives, and moves the end of a block on until no other has its place.
func (f *file) move() {
	f.moved = map[cover.ProfileBlock]*run{}
	for _, r := range f.runs {
		from, to := f.lines.Position(r.pos), f.lines.Position(r.end)
		key := cover.ProfileBlock{StartLine: from.Line, StartCol: from.Column, EndLine: to.Line, EndCol: to.Column}
		for f.moved[key] != nil {
			key.EndCol++
		}
		f.moved[key] = r
	}
}

// fit gives the place of a block, if the file can have such a block.
func (f *file) fit(b cover.ProfileBlock) (span, bool) {
	b.NumStmt, b.Count = 0, 0
	if r := f.moved[b]; r != nil {
		return r.span, true
	}

	at := span{f.pos(b.StartLine, b.StartCol), f.pos(b.EndLine, b.EndCol)}
	r := f.runAt(at.pos)
	if r == nil || !slices.Contains(r.starts, at.pos) || at.end < at.pos || at.end > r.end {
		return at, false
	}
	return at, at.end == r.end || b.EndCol == 1 || slices.Contains(r.ends, at.end) || at.end == at.pos && at.pos == r.pos
}

// pos gives NoPos for a place that the file does not have.
func (f *file) pos(line, column int) token.Pos {
	if line < 1 || line > f.lines.LineCount() || column < 1 {
		return token.NoPos
	}

	start := f.lines.LineStart(line)
	text, _, _ := bytes.Cut(f.Text()[f.lines.Offset(start):], []byte("\n"))
	if column > len(text)+1 {
		return token.NoPos
	}
	return start + token.Pos(column-1)
}

// runAt gives the last run that begins at or before pos, or nil.
func (f *file) runAt(pos token.Pos) *run {
	if i := f.runFrom(pos + 1); i > 0 {
		return f.runs[i-1]
	}
	return nil
}

// runFrom gives the index of the first run that begins at or after pos.
func (f *file) runFrom(pos token.Pos) int {
	return sort.Search(len(f.runs), func(i int) bool { return f.runs[i].pos >= pos })
}

func (f *file) tally(at span) *tally {
	if f.tallies == nil {
		f.tallies = map[span]*tally{}
	}
	if f.tallies[at] == nil {
		f.tallies[at] = &tally{file: f, span: at}
		r := f.runAt(at.pos)
		r.blocks = append(r.blocks, f.tallies[at])
	}
	return f.tallies[at]
}
