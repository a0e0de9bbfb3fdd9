package outline

import (
	"go/ast"
	"go/token"

	"github.com/zeebo/xxh3"
)

// Kinds of syntax that no token of Go is typical of.
const (
	absent token.Token = 1000 + iota
	localName
	ownName
	literalValue
)

// scope has the locals in sight. It is a stack with a hash table threaded
// through it, so that leaving a block costs only what the block declared.
type scope struct {
	locals []local
	// newest has, for each bucket, 1 + the index of its latest local.
	newest [1024]int32
	// block is the index of the innermost block's first local.
	block int
	// labels has the latest use of each label of the declaration.
	labels map[string]int32
}

type local struct {
	name    Hash
	older   int32 // what newest had before
	lastUse int32
}

func hashOf(text string) Hash { return Hash(xxh3.HashString(text)) }

func (s *scope) bucket(name Hash) *int32 { return &s.newest[name%Hash(len(s.newest))] }

// enter opens a block, and returns what leave needs.
func (s *scope) enter() (outer int) {
	outer, s.block = s.block, len(s.locals)
	return outer
}

func (s *scope) leave(outer int) {
	for i := len(s.locals) - 1; i >= s.block; i-- {
		*s.bucket(s.locals[i].name) = s.locals[i].older
	}
	s.locals, s.block = s.locals[:s.block], outer
}

// lookup gives the index of the innermost local of that name, or None.
func (s *scope) lookup(name Hash) int {
	i := *s.bucket(name)
	for i > 0 && s.locals[i-1].name != name {
		i = s.locals[i-1].older
	}
	return int(i - 1)
}

// declare records a name that declares a local, unless the block has it already.
func (b *builder) declare(id *ast.Ident) {
	if name := hashOf(id.Name); id.Name != "_" && b.lookup(name) < b.block {
		b.locals = append(b.locals, local{name, *b.bucket(name), None})
		*b.bucket(name) = int32(len(b.locals))
	}
	b.ident(id)
}

// ident records a name that is resolved by scope.
func (b *builder) ident(id *ast.Ident) {
	name := hashOf(id.Name)
	switch i := b.lookup(name); {
	case i != None:
		b.locals[i].lastUse = b.use(b.locals[i].lastUse)
	case id.Name == b.self && !b.method:
		b.emit(ownName, 1)
	case id.Name == "true" || id.Name == "false":
		b.literal(id.Name)
	default:
		b.add(name, 1)
	}
}

// name records a name that a copy must keep, such as that of a field.
func (b *builder) name(id *ast.Ident) { b.add(hashOf(id.Name), 1) }

func (b *builder) literal(text string) {
	b.emit(literalValue, 1)
	b.own.Literals = b.own.Literals.Add(hashOf(text))
}

func (b *builder) label(id *ast.Ident) {
	previous, ok := b.labels[id.Name]
	if !ok {
		previous = None
	}
	if b.labels == nil {
		b.labels = map[string]int32{}
	}
	b.labels[id.Name] = b.use(previous)
}

// use records a mention of a local, and returns its index.
func (b *builder) use(previous int32) int32 {
	i := int32(len(b.Uses))
	declared := i
	if previous != None {
		declared = b.Uses[previous].Declared
	}
	b.Uses = append(b.Uses, Use{declared, previous})
	b.emit(localName, 1)
	return i
}
