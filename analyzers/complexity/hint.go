package complexity

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"sync"
)

// These bound the search in a huge function.
const (
	maxPieceLength = 30 // in statements that score
	maxTried       = 200
)

// scores are a function's two scores, or the limits for them.
type scores struct{ cyclomatic, cognitive int }

func (s scores) within(limits scores) bool {
	return s.cyclomatic <= limits.cyclomatic && s.cognitive <= limits.cognitive
}

// load is the higher score, as a share of its limit.
func (s scores) load(limits scores) float64 {
	return max(float64(s.cyclomatic)/float64(limits.cyclomatic), float64(s.cognitive)/float64(limits.cognitive))
}

// A block is a list of statements in a function.
type block struct {
	list []ast.Stmt
	// nesting is that of the statements.
	nesting int
	// owner is the statement, clause or function whose body the block is.
	owner ast.Node
}

// A piece is the statements list[from:to] of a block, as a function of their own.
type piece struct {
	*block
	from, to int
	// own are the scores of the new function, and left those that the old one keeps.
	own, left scores
}

func (p piece) statements() []ast.Stmt { return p.list[p.from:p.to] }
func (p piece) start() token.Pos       { return p.list[p.from].Pos() }
func (p piece) end() token.Pos         { return p.list[p.to-1].End() }

// A hinter looks for the piece of a function that is best moved out.
type hinter struct {
	fn                    function
	cyclomatic, cognitive breakdown
	limits                scores
	freeGuards            bool
}

// hint names lines that could become a function, and the scores that would remain.
// It gives "" if no such lines would help much.
func (h hinter) hint() string {
	blocks, jumps := blocksOf(h.fn.node)
	if jumps {
		return "" // a goto may tie any two lines together
	}

	var pieces []piece
	for _, b := range blocks {
		pieces = append(pieces, h.piecesOf(b)...)
	}
	slices.SortStableFunc(pieces, h.compare)

	best := h.bestMovable(pieces)
	if best.block == nil {
		return ""
	}
	return h.describe(best)
}

// bestMovable gives the best of the sorted pieces that can move as it stands, or the zero piece.
func (h hinter) bestMovable(pieces []piece) piece {
	globals := sync.OnceValue(func() map[*ast.Ident]bool { return globalsIn(h.fn.node) })
	var best piece
	for _, p := range pieces[:min(len(pieces), maxTried)] {
		// The pieces are in order, and what follows can only make one worse.
		if best.block != nil && h.compare(p, best) >= 0 {
			break
		}

		exits := exitsOf(p)
		if exits == stuck || !fewVariables(p, globals()) {
			continue
		}
		if exits == onError && !h.freeGuards { // the caller must check the error
			p.left = scores{p.left.cyclomatic + 1, p.left.cognitive + 1 + p.nesting}
		}
		if h.helps(p) && (best.block == nil || h.compare(p, best) < 0) {
			best = p
		}
	}
	return best
}

func (h hinter) describe(p piece) string {
	first, last := h.fn.file.At(p.start()).Line, h.fn.file.At(p.end()).Line
	lines := fmt.Sprintf("lines %d-%d", first, last)
	if first == last {
		lines = fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("%s could become a function, which leaves cognitive complexity %d and cyclomatic complexity %d",
		lines, p.left.cognitive, p.left.cyclomatic)
}

// blocksOf also reports whether the function has a goto.
func blocksOf(fn ast.Node) (blocks []*block, jumps bool) {
	nesting := []int{-1} // by depth in the syntax
	ast.PreorderStack(fn, nil, func(n ast.Node, stack []ast.Node) bool {
		level := nesting[len(stack)]
		switch n := n.(type) {
		case *ast.BlockStmt:
			owner := stack[len(stack)-1]
			if nests(owner) {
				level++
			}
			if !hasClauses(owner) {
				blocks = append(blocks, &block{n.List, level, owner})
			}
		case *ast.CaseClause:
			blocks = append(blocks, &block{n.Body, level, n})
		case *ast.CommClause:
			blocks = append(blocks, &block{n.Body, level, n})
		case *ast.BranchStmt:
			jumps = jumps || n.Tok == token.GOTO
		}
		nesting = append(nesting[:len(stack)+1], level)
		return true
	})
	return blocks, jumps
}

// nests reports whether a block directly below the node is a level of nesting.
func nests(n ast.Node) bool {
	_, isIf := n.(*ast.IfStmt)
	return isIf || isFunction(n) || isLoop(n) || hasClauses(n)
}

// piecesOf gives the pieces that would help, and that begin and end with a statement
// that scores. A piece may also run to the end of the block, where it can return.
func (h hinter) piecesOf(b *block) []piece {
	var scoring []int
	for i, s := range b.list {
		if h.cognitive.between(s.Pos(), s.End()).points > 0 {
			scoring = append(scoring, i)
		}
	}

	var pieces []piece
	for i, from := range scoring {
		for _, last := range scoring[i:min(i+maxPieceLength, len(scoring))] {
			pieces = append(pieces, h.newPiece(b, from, last+1))
		}
		if scoring[len(scoring)-1] < len(b.list)-1 {
			pieces = append(pieces, h.newPiece(b, from, len(b.list)))
		}
	}
	return slices.DeleteFunc(pieces, func(p piece) bool { return !h.helps(p) })
}

func (h hinter) newPiece(b *block, from, to int) piece {
	p := piece{block: b, from: from, to: to}
	paths, reading := h.cyclomatic.between(p.start(), p.end()), h.cognitive.between(p.start(), p.end())
	p.own = scores{1 + paths.points, reading.points - b.nesting*reading.nested}
	p.left = scores{h.cyclomatic.total() - paths.points, h.cognitive.total() - reading.points}
	return p
}

// helps reports whether the new function passes, and the old one either passes
// too or loses a quarter of its score.
func (h hinter) helps(p piece) bool {
	now := scores{h.cyclomatic.total(), h.cognitive.total()}
	return p.own.within(h.limits) && (p.left.within(h.limits) || p.left.load(h.limits) <= 0.75*now.load(h.limits))
}

// compare puts first the piece that splits the function most evenly. Among those
// that are enough, a single statement or a whole block is likeliest to have one job.
func (h hinter) compare(p, q piece) int {
	rank := func(p piece) int {
		switch {
		case !p.left.within(h.limits):
			return 2
		case p.to-p.from == 1 || p.to-p.from == len(p.list):
			return 0
		}
		return 1
	}
	load := func(p piece) float64 { return max(p.own.load(h.limits), p.left.load(h.limits)) }
	return cmp.Or(rank(p)-rank(q), cmp.Compare(load(p), load(q)))
}
