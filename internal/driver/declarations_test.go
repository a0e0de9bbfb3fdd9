package driver_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/driver"
)

func TestDeclarationsThatCannotBeHadAreMissingAndNotStale(t *testing.T) {
	const base, mid, top = "example.com/chain/base", "example.com/chain/mid", "example.com/chain/top"
	dir, store := chain(t), newCache(t)
	write(t, dir, "top/top.go", "package top\n\nvar = 1\n")
	load := func() *driver.Declarations {
		project := newJob(t, in(dir), nil, nil).Packages[0].Module.Project
		d, err := driver.LoadDeclarations(t.Context(), project, []string{mid, top}, driver.Job{Cache: store})
		if err == nil {
			t.Fatal("no error for a package that does not parse")
		}
		return d
	}
	if d := load(); d.Import(t.Context(), top) != nil || d.Import(t.Context(), base).Scope().Lookup("Price") == nil {
		t.Error("want the sound package, and not the broken one")
	}

	warm := load()
	for _, path := range entriesWith(t, "Price") {
		testenv.Must(t, os.Remove(path))
	}
	write(t, dir, "base/base.go", "package base\n\nfunc Price(string) {}\n")
	if pkg := warm.Import(t.Context(), base); pkg != nil {
		t.Errorf("after an edit and a loss from the cache: %v", pkg.Scope())
	}
	if names, all := warm.RuledOut("example.com/other"); names != nil || all {
		t.Errorf("of a package that was not loaded, %v is ruled out (all: %t)", names, all)
	}
}

func TestImportsOfLeavesOutWhatIsNoPackage(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p; import ("os"; "C"; "unsafe"; ""; _ "io"; _ "os")`, 0)
	testenv.Must(t, err)
	if got := driver.ImportsOf([]*ast.File{file}); !slices.Equal(got, []string{"io", "os"}) {
		t.Errorf("got %q", got)
	}
}
