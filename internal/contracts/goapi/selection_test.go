package goapi

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSelectionsAgreeWithTheTypeChecker(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const count = 6
	for range 300 {
		text := "package p\ntype I interface{ A(); C() }\n"
		for i := range count {
			fields := []string{"A int", "B int", "I", "error"}
			for j := range count {
				fields = append(fields, fmt.Sprint("*T", j))
			}
			random.Shuffle(len(fields), func(a, b int) { fields[a], fields[b] = fields[b], fields[a] })
			text += fmt.Sprintf("type T%d struct{ %s }\nfunc (*T%[1]d) %[3]c() {}\n", i, strings.Join(fields[:random.IntN(4)], "; "), 'C'+random.IntN(3))
		}

		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", text, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}

		root := pkg.Scope().Lookup("T0").Type()
		all := selections(root)
		for name := range strings.FieldsSeq("A B C D E I Error T0 T1 T2 T3 T4 T5") {
			if want := selection(root, name); all[name] != want {
				t.Fatalf("T0.%s is %v, want %v, in\n%s", name, all[name], want, text)
			}
		}
	}
}
