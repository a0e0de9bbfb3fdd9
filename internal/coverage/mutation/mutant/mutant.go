// Package mutant finds the small faults that can be planted in some source.
//
// Each mutant has two forms that behave alike: a patch, which is what the user
// sees, and a switch, which lets one binary hold all mutants at once. Types decide
// beforehand that both compile.
package mutant

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Kind is a sort of fault.
type Kind string

// The kinds of mutants.
const (
	Boundary   Kind = "boundary"
	Negation   Kind = "negation"
	Logic      Kind = "logic"
	Arithmetic Kind = "arithmetic"
	Constant   Kind = "constant"
	Statement  Kind = "statement"
	Error      Kind = "error"
	Result     Kind = "result"
)

// kinds has the order in which the mutants of one statement are listed.
var kinds = []Kind{Boundary, Negation, Logic, Arithmetic, Constant, Statement, Error, Result}

// A Mutant is one fault.
type Mutant struct {
	// ID follows from the package, the function, the kind and the code, and not from the line.
	ID string
	// Code tells the mutant from the others of its function, wherever that moves.
	Code   string
	Kind   Kind
	File   *source.File
	Symbol string

	// The patch puts Replacement in place of the text from Pos up to End.
	Pos, End    token.Pos
	Replacement string
	// Before and After show the change, shortened to a line. After is "" for a dropped statement.
	Before, After string
	// Statement is where the innermost statement or clause around the change begins.
	Statement token.Pos

	// Watched is set if the switch notes when the mutant would have given another value.
	Watched bool
	// subject is the code that Before shows, in full.
	subject string
	// rank is lower for a switch that goes around another.
	rank   int
	toggle toggle
}

// A Package is some files with their types.
type Package struct {
	Types *types.Package
	Info  *types.Info
	Files []*source.File
}

// Find gives the mutants of a package, statement by statement.
func Find(pkg Package) []*Mutant {
	var all []*Mutant
	for _, file := range pkg.Files {
		f := &finder{Package: pkg, file: file}
		f.walk()
		slices.SortStableFunc(f.found, func(a, b *Mutant) int {
			return cmp.Or(cmp.Compare(a.Statement, b.Statement), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
		})
		all = append(all, f.found...)
	}

	// Mutants of one kind and the same code are told apart by their order.
	repeats := map[[2]string]int{}
	for _, m := range all {
		code := fmt.Sprintf("%s %q", m.Kind, squeezed(m.subject))
		repeats[[2]string{m.Symbol, code}]++
		code += fmt.Sprint(repeats[[2]string{m.Symbol, code}])
		m.Code = fmt.Sprintf("%s-%.4x", m.Kind, sha256.Sum256([]byte(code)))
		m.ID = fmt.Sprintf("%.6x", sha256.Sum256([]byte(m.File.Package.ImportPath+" "+m.Symbol+" "+code)))
	}
	return all
}

func squeezed(code string) string { return strings.Join(strings.Fields(code), "") }

// Place is where the change begins, with its last line.
func (m *Mutant) Place() finding.Place {
	place := m.File.At(m.Pos)
	place.EndLine = m.File.At(m.End).Line
	return place
}

// Change words the fault, as in "x > 1 becomes x >= 1".
func (m *Mutant) Change() string {
	if m.After == "" {
		return m.Before + " is dropped"
	}
	return m.Before + " becomes " + m.After
}

// Mutated gives the text of the file with the fault in it.
func (m *Mutant) Mutated() string {
	syntax := m.File.Syntax()
	return textOf(m.File, syntax.FileStart, m.Pos) + m.Replacement + textOf(m.File, m.End, syntax.FileEnd)
}

// Diff gives the mutant as a patch, with the file's path relative to dir.
func (m *Mutant) Diff(dir string) string {
	name := source.Rel(dir, m.File.Path)
	return udiff.Unified("a/"+name, "b/"+name, string(m.File.Text()), m.Mutated())
}

func textOf(f *source.File, pos, end token.Pos) string {
	start := f.Syntax().FileStart
	return string(f.Text()[pos-start : end-start])
}

func (f *finder) text(n ast.Node) string { return textOf(f.file, n.Pos(), n.End()) }

// briefRunes is how much of one operand or statement a message shows.
const briefRunes = 60

func (f *finder) brief(n ast.Node) string { return shorten(f.text(n)) }

// shorten gives code on one line, and says where it has left some out.
func shorten(code string) string {
	runes := []rune(strings.Join(strings.Fields(code), " "))
	if len(runes) <= briefRunes {
		return string(runes)
	}
	return string(runes[:briefRunes-20]) + "…" + string(runes[len(runes)-19:])
}
