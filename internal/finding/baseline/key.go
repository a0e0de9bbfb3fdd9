package baseline

import (
	"cmp"
	"go/token"
	"sort"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A Key says what an entry is about.
type Key struct {
	// Dir is the package's absolute directory.
	Dir string
	// Symbol is "" for the package as a whole.
	Symbol string
	// Decl tells apart the declarations that share the symbol.
	Decl         Decl
	Rule, Metric string
}

// A Decl says which declaration of a name is meant. Platform twins, init
// functions and blank variables share their names.
//
// The zero Decl is that of an ordinary name, which only one declaration can have.
// In a stored entry it matches any declaration, as all entries of version 1 do.
type Decl struct {
	// File is the name of the declaration's file.
	File string
	// Nth counts the file's declarations of the name from 1. It is 0 while the
	// package has no other, and the entry then follows the name to any file.
	Nth int
}

// Continues reports whether d is the declaration that was recorded as old, when
// namesakes may have come or gone since.
func (d Decl) Continues(old Decl) bool {
	if d.Nth == 0 && old.Nth == 0 {
		return true
	}
	return d.File == old.File && max(d.Nth, 1) == max(old.Nth, 1)
}

// KeyAt gives the key for a finding at pos in the declaration that has the symbol.
func KeyAt(file *source.File, pos token.Pos, symbol, rule, metric string) Key {
	symbol = Symbol(symbol)
	return Key{file.Package.Dir, symbol, DeclAt(file, pos, symbol), rule, metric}
}

// DeclAt says which declaration of a key's symbol holds pos.
func DeclAt(file *source.File, pos token.Pos, symbol string) Decl {
	names := packageNames(file.Package.Files[0])
	if names.counts[symbol] == 0 {
		symbol = Owner(symbol)
	}

	switch count := names.counts[symbol]; {
	case count > 1:
		ends := names.ends[nameInFile{symbol, file}]
		return Decl{file.Name(), 1 + sort.Search(len(ends), func(i int) bool { return ends[i] > pos })}
	case count == 1 && (symbol == "init" || symbol == "_" || file.Constraint() != nil):
		return Decl{File: file.Name()} // it may get a namesake later
	}
	return Decl{}
}

// A nameIndex has the declarations of a package's names.
type nameIndex struct {
	counts map[string]int
	// ends has where each declaration ends, in source order.
	ends map[nameInFile][]token.Pos
}

type nameInFile struct {
	symbol string
	file   *source.File
}

// packageNames indexes the package of a file. The index is kept with that file.
var packageNames = source.Memo(func(f *source.File) nameIndex {
	names := nameIndex{map[string]int{}, map[nameInFile][]token.Pos{}}
	for _, file := range f.Package.Files {
		for _, d := range source.Declarations(file.Syntax()) {
			name := nameInFile{Symbol(d.Symbol), file}
			names.counts[name.symbol]++
			names.ends[name] = append(names.ends[name], d.Node.End())
		}
	}
	return names
})

// anyDecl gives the key that k shares with the namesakes of its declaration.
func (k Key) anyDecl() Key {
	k.Decl = Decl{}
	return k
}

func (k Key) compare(l Key) int {
	return cmp.Or(cmp.Compare(k.Dir, l.Dir), cmp.Compare(k.Symbol, l.Symbol),
		cmp.Compare(k.Decl.File, l.Decl.File), cmp.Compare(k.Decl.Nth, l.Decl.Nth),
		cmp.Compare(k.Rule, l.Rule), cmp.Compare(k.Metric, l.Metric))
}

// Symbol spells a finding's symbol as keys do. A method stays the same method
// when its receiver becomes a pointer.
func Symbol(symbol string) string {
	if rest, ok := strings.CutPrefix(symbol, "(*"); ok {
		return strings.Replace(rest, ")", "", 1)
	}
	return symbol
}

// Owner gives the declaration that a symbol such as T.Field or cmd.RunE is part of.
func Owner(symbol string) string {
	if i := strings.IndexAny(symbol, ".[#"); i > 0 {
		return symbol[:i]
	}
	return symbol
}

// CutTestPrefix splits a key's symbol into the prefix of an external test, if it
// has one, and the rest.
func CutTestPrefix(symbol string) (prefix, rest string) {
	rest = strings.TrimPrefix(symbol, externalPrefix)
	return symbol[:len(symbol)-len(rest)], rest
}
