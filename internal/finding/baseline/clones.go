package baseline

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
	"sort"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A clone group is no use as an entry: an edit that only shrinks it can change
// its content, split it in two, or regroup its copies. So each declaration that
// holds a copy is entered instead, with the number of its tokens that are in any
// copy. A further copy raises that number somewhere, and nothing else does.

const (
	cloneRule   = "dupdetect"
	cloneMetric = "tokens"
)

// A clone is one copy.
type clone struct {
	finding.Related
	// entries are those of the declarations that it runs through.
	entries []int
}

// A clonedFile is a file that holds copies.
type clonedFile struct {
	file   *source.File
	decls  []declSpan
	copies []finding.Place
}

// A declSpan is the text of a function or a spec. The bracket that closes a group
// of specs is in none of them.
type declSpan struct {
	key        Key
	start, end token.Pos
	line       int
}

func newClonedFile(file *source.File) *clonedFile {
	c := &clonedFile{file: file}
	add := func(symbol string, start, end token.Pos) {
		c.decls = append(c.decls, declSpan{KeyAt(file, start, symbol, cloneRule, cloneMetric), start, end, file.At(start).Line})
	}

	for _, decl := range file.Syntax().Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			add(source.FuncSymbol(fn), fn.Pos(), fn.End())
			continue
		}
		for i, spec := range decl.(*ast.GenDecl).Specs {
			start := spec.Pos()
			if i == 0 {
				start = decl.Pos() // with the keyword
			}
			if names := source.SpecNames(spec); names != nil {
				add(names[0].Name, start, spec.End())
			}
		}
	}
	return c
}

// declsIn gives the declarations that a copy runs through.
func (c *clonedFile) declsIn(p finding.Place) []declSpan {
	start := c.file.Pos(p.Line, p.Column)
	rest := c.decls[sort.Search(len(c.decls), func(i int) bool { return c.decls[i].end > start }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].line > p.EndLine })]
}

// copiedRanges merges the copies that overlap. Nested clones can cover one line
// hundreds of times, and it must be scanned only once.
func (c *clonedFile) copiedRanges() []finding.Place {
	slices.SortFunc(c.copies, finding.Place.Compare)

	var ranges []finding.Place
	for _, p := range c.copies {
		if last := len(ranges) - 1; last >= 0 && p.Line <= ranges[last].EndLine {
			ranges[last].EndLine = max(ranges[last].EndLine, p.EndLine)
		} else {
			ranges = append(ranges, p)
		}
	}
	return ranges
}

// addClone makes an entry for each declaration that holds a copy of finding i.
// countCopiedTokens gives the entries their scores.
func (t *Tally) addClone(i int, files map[*source.File]*clonedFile) {
	f := t.findings[i]
	own := finding.Related{Place: f.Place, Symbol: f.Symbol, Message: "copy in " + f.Symbol}
	for _, r := range append([]finding.Related{own}, f.Related...) {
		file := t.file(r.File)
		if file == nil || r.Symbol == "" { // not asked for, or a mark where copies differ
			continue
		}
		if files[file] == nil {
			files[file] = newClonedFile(file)
		}

		c := clone{Related: r}
		for _, d := range files[file].declsIn(r.Place) {
			c.entries = append(c.entries, t.count(d.key, 0, i))
		}
		t.copies[i] = append(t.copies[i], c)
		files[file].copies = append(files[file].copies, r.Place)
	}
}

func (t *Tally) countCopiedTokens(c *clonedFile) {
	for _, p := range c.copiedRanges() {
		tokens := tokensIn(c.file, p)
		for _, d := range c.declsIn(p) {
			first, _ := slices.BinarySearch(tokens, d.start)
			end, _ := slices.BinarySearch(tokens, d.end)
			t.count(d.key, end-first)
		}
	}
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

// likelyCauses narrows the clones in a declaration that got worse to those of
// which the largest share of copies got worse.
func (c *comparison) likelyCauses(causes []int) []int {
	share := func(i int) float64 { return float64(len(c.worseCopies[i])) / float64(len(c.copies[i])) }
	top := share(slices.MaxFunc(causes, func(i, j int) int { return cmp.Compare(share(i), share(j)) }))
	return slices.DeleteFunc(slices.Clone(causes), func(i int) bool { return share(i) < top })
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
