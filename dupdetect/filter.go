package dupdetect

import (
	"go/scanner"
	"go/token"
	"slices"

	"github.com/qualitygate/qualitygate/dupdetect/internal/clone"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A filter decides which groups are worth a finding. It must be given the longest first.
type filter struct {
	files   []*source.File
	lines   int
	waivers waivers
	// reported has the copies of groups that stand, and ignored those that a
	// directive took out.
	reported, ignored territory
}

// A verdict sorts the copies of a group.
type verdict struct {
	// live has the copies without a directive, and ignored the parts of the others
	// that have one.
	live, ignored []clone.Copy
	// stands says that the live copies are to be reported.
	stands bool
}

func newFilter(files []*source.File, w waivers, opts Options) *filter {
	return &filter{
		files: files, lines: opts.Lines, waivers: w,
		reported: territory{map[int][]bool{}, opts.Tokens}, ignored: territory{map[int][]bool{}, opts.Tokens},
	}
}

func (j *filter) decide(g clone.Group) verdict {
	copies := slices.DeleteFunc(g.Copies, j.ignored.holds)
	if !slices.ContainsFunc(copies, j.isNew) || !slices.ContainsFunc(copies, j.longEnough) {
		return verdict{}
	}
	var v verdict
	for _, c := range j.builtTogether(copies) {
		if waived, _ := j.waivers.in(c); len(waived) > 0 {
			v.ignored = append(v.ignored, waived...)
		} else {
			v.live = append(v.live, c)
		}
	}
	if live := j.builtTogether(v.live); slices.ContainsFunc(live, j.isNew) {
		v.live, v.stands = live, true
		j.reported.add(live)
	}
	j.ignored.add(v.ignored)
	return v
}

func (j *filter) isNew(c clone.Copy) bool { return !j.reported.holds(c) }

// longEnough counts the lines on which a token starts, so that comments and blank
// lines decide nothing.
func (j *filter) longEnough(c clone.Copy) bool {
	f := j.files[c.File]
	text := f.Text()[c.Pos-f.Syntax().FileStart : c.End-f.Syntax().FileStart]
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, 0)
	for lines, last := 0, 0; lines < j.lines; {
		pos, tok, _ := s.Scan()
		if tok == token.EOF {
			return false
		}
		if line := file.PositionFor(pos, false).Line; tok != token.SEMICOLON && line > last {
			lines, last = lines+1, line
		}
	}
	return true
}

// builtTogether keeps the copies that are in some build with another.
func (j *filter) builtTogether(copies []clone.Copy) []clone.Copy {
	// Files with one constraint are alike, so two copies can speak for them all.
	var kept, delegates []clone.Copy
	seen := map[string]int{}
	for _, c := range copies {
		key := ""
		if expr := j.files[c.File].Constraint(); expr != nil {
			key = expr.String()
		}
		if seen[key]++; seen[key] <= 2 {
			delegates = append(delegates, c)
		}
	}
	for i, c := range copies {
		together := func(d clone.Copy) bool { return d != c && source.Together(j.files[c.File], j.files[d.File]) }
		neighbours := copies[max(i-1, 0):min(i+2, len(copies))] // for copies within a standalone file
		if slices.ContainsFunc(neighbours, together) || slices.ContainsFunc(delegates, together) {
			kept = append(kept, c)
		}
	}
	return kept
}

// A territory is a set of tokens.
type territory struct {
	tokens map[int][]bool // by file and offset
	// limit is the size of the smallest copy.
	limit int
}

func (t territory) add(copies []clone.Copy) {
	for _, c := range copies {
		tokens := t.tokens[c.File]
		tokens = append(tokens, make([]bool, max(c.Offset+c.Tokens-len(tokens), 0))...)
		for i := range c.Tokens {
			tokens[c.Offset+i] = true
		}
		t.tokens[c.File] = tokens
	}
}

// holds reports whether nearly all of a copy is in the territory. Repetitive code
// matches at many offsets, each of which sticks out a little.
func (t territory) holds(c clone.Copy) bool {
	tokens, outside, tooMuch := t.tokens[c.File], 0, min(c.Tokens/4+1, t.limit)
	for i := c.Offset; i < c.Offset+c.Tokens && outside < tooMuch; i++ {
		if i >= len(tokens) || !tokens[i] {
			outside++
		}
	}
	return outside < tooMuch
}
