// Package outline reduces a file to what decides whether code is a copy: a tree
// of declarations and statements, hashed without layout, comments or the names
// of locals.
package outline

import (
	"go/ast"
	"go/token"
	"sync"
)

// None stands where there is no unit.
const None = -1

// An Outline is the normalised form of one file.
type Outline struct {
	// Units are in source order, so a unit's descendants follow it.
	Units []Unit
	// Uses has each mention of a local, its declaration included.
	Uses []Use
}

// A Unit is a declaration, or a statement in a list. A copy is a run of units
// that are siblings.
type Unit struct {
	Pos, End token.Pos
	// Whole covers the unit with the statements inside it, and Own without them.
	Whole, Own Digest
	// Offset is the number of tokens before the unit.
	Offset int32
	// Data is how many of the unit's tokens are in tables of literals.
	Data int32
	// Parent, Prev and Next are indexes of units, or None.
	Parent, Prev, Next int32
	// After is the index that follows the unit's last descendant.
	After int32
	// Branch numbers the parent's lists of statements, such as "then" and "else".
	Branch int32
	// FirstUse and AfterUse bound the unit's part of Uses.
	FirstUse, AfterUse int32
	// Function marks the declaration of a function or method.
	Function bool
}

// A Digest sums up a piece of code.
type Digest struct {
	// Shape is blind to the names of locals and the values of literals.
	Shape Hash
	// Literals has those values.
	Literals Hash
	// Tokens counts Go's tokens, less semicolons and trailing commas.
	Tokens int32
}

// Add gives the digest of d followed by e.
func (d Digest) Add(e Digest) Digest {
	return Digest{d.Shape.Add(e.Shape), d.Literals.Add(e.Literals), d.Tokens + e.Tokens}
}

// A Use is a mention of a local. Both fields are indexes of Uses.
type Use struct {
	// Declared is the local's first mention, which identifies it.
	Declared int32
	// Previous is its mention before this one, or None.
	Previous int32
}

// A Hash stands for a sequence. It is the same on every run and platform.
type Hash uint64

// Add gives the hash of the sequence with one more element.
func (h Hash) Add(element Hash) Hash {
	h = (h + 0x2545f4914f6cdd1d) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32 ^ element) * 0xd6e8feb86659fd93
	return h ^ h>>29
}

// A builder walks one file.
type builder struct {
	Outline
	scope
	frame
	tokens, data int32
	// self is the name of the declaration being walked. For a method, receiver
	// is the use that declares the receiver.
	self     string
	method   bool
	receiver int32
}

// A frame is the state of the innermost open unit.
type frame struct {
	unit, lastChild, branch int32
	own, nested             Digest
}

// builders keep their buffers, so a file costs two allocations.
var builders = sync.Pool{New: func() any { return new(builder) }}

// Of outlines a file. The package clause and the imports are left out.
func Of(file *ast.File) Outline {
	b := builders.Get().(*builder)
	b.Units, b.Uses, b.tokens, b.data = b.Units[:0], b.Uses[:0], 0, 0
	b.frame = frame{unit: None, lastChild: None}
	for _, d := range file.Decls {
		if gen, ok := d.(*ast.GenDecl); !ok || gen.Tok != token.IMPORT {
			outer := b.begin(d)
			b.declaration(d)
			b.finish(outer)
		}
	}
	o := Outline{append([]Unit(nil), b.Units...), append([]Use(nil), b.Uses...)}
	builders.Put(b)
	return o
}

// begin opens a unit, and returns the frame that finish goes back to.
func (b *builder) begin(n ast.Node) frame {
	i := int32(len(b.Units))
	b.Units = append(b.Units, Unit{
		Pos: n.Pos(), End: n.End(), Offset: b.tokens, Data: b.data, FirstUse: int32(len(b.Uses)),
		Parent: b.unit, Prev: b.lastChild, Next: None, Branch: b.branch,
	})
	if b.lastChild != None {
		b.Units[b.lastChild].Next = i
	}
	b.lastChild = i
	outer := b.frame
	b.frame = frame{unit: i, lastChild: None}
	return outer
}

func (b *builder) finish(outer frame) {
	u := &b.Units[b.unit]
	u.Own, u.Whole, u.Data = b.own, b.own.Add(b.nested), b.data-u.Data
	u.After, u.AfterUse = int32(len(b.Units)), int32(len(b.Uses))
	b.frame = outer
	b.nested = b.nested.Add(u.Whole)
	b.nested.Shape = b.nested.Shape.Add(Hash(b.branch))
}

// emit records a piece of syntax by a token that is typical of it, and the number
// of tokens that it has besides those of its parts.
func (b *builder) emit(kind token.Token, tokens int) {
	b.add(Hash(kind)<<32|Hash(tokens), tokens)
}

func (b *builder) add(shape Hash, tokens int) {
	b.own.Shape = b.own.Shape.Add(shape)
	b.own.Tokens += int32(tokens)
	b.tokens += int32(tokens)
}

// commas records the length of a list.
func (b *builder) commas(length int) {
	b.add(Hash(length), max(length-1, 0))
}

// A mark is a point in the walk.
type mark struct {
	tokens, data int32
	units, uses  int
}

func (b *builder) mark() mark { return mark{b.tokens, b.data, len(b.Units), len(b.Uses)} }

// table counts the tokens since m as data, unless they hold a statement or a local.
func (b *builder) table(m mark) {
	if len(b.Units) == m.units && len(b.Uses) == m.uses {
		b.data = m.data + b.tokens - m.tokens
	}
}
