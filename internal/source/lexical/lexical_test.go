package lexical_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/qualitygate/qualitygate/internal/source/lexical"
)

// Every construct that declares a local hides a package-level name here, and the
// name is used again on both sides of the scope's edge.
const hiding = `package p

type T struct{ x int }
type G[T any] struct{ x T }
type I interface{ x(y T) T }

var x, y = 1, []int{}
var c chan int

func f[T any](x T, g func(y int)) (c int) { _ = y; return c }
func (x T) m(T T) int { return x.x + T.x }
func external(x int) T

func statements(v any) {
	{ x := x + 1; _ = x }
	{ var x, z = x, T{}; _, _ = x, z.x }
	{ const x = 1; _ = x }
	{ type T struct{ next *T }; _ = T{} }
	if x := x; x > 0 { _ = x } else if y := y; y != nil { _ = x } else { _ = y }
	for x := x; x < 1; x++ { y := y; _ = y }
	for x, y := range y { _, _ = x, y }
	for x = range y { }
	for range y { }
	switch x := x; x { case x: y := 1; _ = y; default: _ = y }
	switch x := any(x).(type) { case T: _ = x }
	select { case x := <-c: _ = x; case c <- x: }
	_ = func(x int) int { return x }(x)
	_ = map[int]int{x: x, x + 1: (T{}).x}
x:
	for { x = 1; break x }
}
`

func TestFreeAgreesWithTheTypeChecker(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", hiding, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	free := map[ast.Node]bool{}
	note := func(use lexical.Use) { free[use.Ident] = true }
	for _, decl := range file.Decls {
		if d, ok := decl.(*ast.GenDecl); ok {
			lexical.Free(d.Specs[0], note)
		} else {
			lexical.Free(decl, note)
		}
	}
	for n := range ast.Preorder(file) {
		id, _ := n.(*ast.Ident)
		object := info.Uses[id]
		want := object != nil && (object.Parent() == pkg.Scope() || object.Parent() == types.Universe)
		if free[n] != want {
			t.Errorf("%s: %s is free: %v, want %v", fset.Position(n.Pos()), id.Name, free[n], want)
		}
	}
}
