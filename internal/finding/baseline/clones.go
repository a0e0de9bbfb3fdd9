package baseline

import (
	"cmp"
	"fmt"
	"go/scanner"
	"go/token"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A clone group is no use as an entry: an edit that only shrinks it can change
// its content, split it in two, or regroup its copies. So each declaration that
// holds a copy is entered instead, with the number of its tokens that are in any
// copy. A further copy raises that number somewhere, and nothing else does.

// A clone is one copy.
type clone struct {
	finding.Related
	// entries are those of the declarations that it runs through.
	entries []int
}

// copiedTokens has the tokens that have been counted, and the entries of the
// copies that have been read.
type copiedTokens struct {
	seen    map[token.Pos]bool
	entries map[finding.Place][]int
}

func (t *Tally) addClone(i int, copied copiedTokens) {
	f := t.findings[i]
	for _, c := range append([]finding.Related{{Place: f.Place, Symbol: f.Symbol, Message: "copy in " + f.Symbol}}, f.Related...) {
		file := t.file(c.File)
		if file == nil || c.Symbol == "" { // not asked for, or a mark where copies differ
			continue
		}
		if copied.entries[c.Place] == nil {
			copied.entries[c.Place] = t.countCopy(f, file, c.Place, copied.seen)
		}
		for _, at := range copied.entries[c.Place] {
			t.causes[at] = append(t.causes[at], i)
		}
		t.copies[i] = append(t.copies[i], clone{c, copied.entries[c.Place]})
	}
}

func (t *Tally) countCopy(f finding.Finding, file *source.File, p finding.Place, seen map[token.Pos]bool) []int {
	var entries []int
	for _, pos := range tokensIn(file, p) {
		// A bracket that closes a group of declarations is in none of them.
		symbol := source.SymbolAt(file.Syntax(), pos)
		if symbol == "" {
			continue
		}
		n := 1
		if seen[pos] {
			n = 0
		}
		seen[pos] = true
		entries = append(entries, t.count(Key{file.Package.Dir, Symbol(symbol), f.Rule, f.Metric}, n))
	}
	return slices.Compact(entries)
}

// tokensIn leaves out what layout decides: comments, semicolons and trailing commas.
func tokensIn(file *source.File, p finding.Place) []token.Pos {
	start := file.Pos(p.Line, p.Column)
	text := file.Text()[start-file.Syntax().FileStart:]
	lines := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(lines, text, nil, 0)
	var tokens []token.Pos
	for last := token.ILLEGAL; ; {
		pos, tok, _ := s.Scan()
		if tok == token.EOF || p.Line+lines.PositionFor(pos, false).Line-1 > p.EndLine {
			return tokens
		}
		if last == token.COMMA && (tok == token.RPAREN || tok == token.RBRACE || tok == token.RBRACK) {
			tokens = tokens[:len(tokens)-1]
		}
		if last = tok; tok != token.SEMICOLON {
			tokens = append(tokens, start+token.Pos(lines.Offset(pos)))
		}
	}
}

// suspects narrows the clones in a declaration that got worse to the likely
// cause: those of which the largest share of copies got worse.
func (t *Tally) suspects(causes []int, worse []bool) []int {
	causes = slices.Compact(slices.Clone(causes))
	share := map[int]float64{}
	for _, i := range causes {
		share[i] = float64(len(t.worseCopies(i, worse))) / float64(len(t.copies[i]))
	}
	top := share[slices.MaxFunc(causes, func(i, j int) int { return cmp.Compare(share[i], share[j]) })]
	return slices.DeleteFunc(causes, func(i int) bool { return share[i] < top })
}

func (t *Tally) worseCopies(i int, worse []bool) []clone {
	return slices.DeleteFunc(slices.Clone(t.copies[i]), func(c clone) bool {
		return !slices.ContainsFunc(c.entries, func(at int) bool { return worse[at] })
	})
}

// moveTo places a clone's finding at another of its copies, so that it points
// at the new one.
func (t *Tally) moveTo(f finding.Finding, own, to clone) finding.Finding {
	others := slices.DeleteFunc(slices.Clone(f.Related), func(r finding.Related) bool { return r == to.Related })
	f.Message = fmt.Sprintf("%s is a further copy of %d tokens of %s in %s", to.Symbol, f.Score, f.Symbol, source.Rel(t.root, f.File))
	f.Place, f.Symbol, f.Package = to.Place, to.Symbol, t.file(to.File).Package.ImportPath
	f.Related = append([]finding.Related{own.Related}, others...)
	return f
}
