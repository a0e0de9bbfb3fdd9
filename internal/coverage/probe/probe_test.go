package probe_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

const probeName = "_qg0123456789ab"

// A program is one file that is a whole package.
type program struct {
	fset   *token.FileSet
	syntax *ast.File
	pkg    *types.Package
	facts  item.Facts
}

// compiled has the few packages that a program may import.
type compiled map[string]*types.Package

func (c compiled) Import(path string) (*types.Package, error) {
	if c[path] == nil {
		return nil, fmt.Errorf("no package %s", path)
	}
	return c[path], nil
}

func (c compiled) check(text []byte) (p program, err error) {
	p.fset, p.facts = token.NewFileSet(), item.Facts{}
	if p.syntax, err = parser.ParseFile(p.fset, "p.go", text, parser.ParseComments|parser.SkipObjectResolution); err == nil {
		p.pkg, err = (&types.Config{Importer: c}).Check("p", p.fset, []*ast.File{p.syntax}, &types.Info{Types: p.facts})
	}
	return p, err
}

// words gives each name and literal with its line, less those that probes bring.
func (p program) words() []string {
	var words []string
	ast.Inspect(p.syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			words = append(words, fmt.Sprint(p.fset.PositionFor(n.Pos(), false).Line, n.Name))
		case *ast.BasicLit:
			if n.Kind != token.INT {
				words = append(words, fmt.Sprint(p.fset.PositionFor(n.Pos(), false).Line, n.Value))
			}
		case *ast.ImportSpec:
			return !strings.HasPrefix(n.Name.String(), probeName)
		case *ast.FuncDecl:
			return !strings.HasPrefix(n.Name.Name, probeName)
		case *ast.ValueSpec:
			return !strings.HasPrefix(n.Names[0].Name, probeName) && !isProbe(slices.Concat(n.Values, []ast.Expr{nil})[0])
		}
		return true
	})
	return slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, probeName) })
}

func isProbe(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && types.ExprString(call.Fun) == probeName+"open"
}

// FuzzProbesKeepTypesAndLines begins from the source in the coverage scripts.
func FuzzProbesKeepTypesAndLines(f *testing.F) {
	imports, library := compiled{}, importer.Default()
	for _, path := range []string{"syscall", "unsafe", "runtime"} {
		var err error
		imports[path], err = library.Import(path)
		testenv.Must(f, err)
	}
	seeds := 0
	scripts, _ := filepath.Glob("../../../testdata/script/coverage/*.txtar")
	for _, script := range scripts {
		archive, err := txtar.ParseFile(script)
		testenv.Must(f, err)
		for _, file := range archive.Files {
			if _, err := imports.check(file.Data); err == nil {
				f.Add(file.Data)
				seeds++
			}
		}
	}
	if seeds < 20 {
		f.Fatalf("only %d files are whole programs", seeds)
	}
	for _, body := range []string{
		"switch {}; switch a {}; switch any(a).(type) {}; select {}",
		"l: m: for a || b { if a { goto m } else if !b { goto l } else { continue m } }",
		"if (struct{ x bool }{a && b}).x && map[bool]bool{a || b: true}[a] {}; return func() bool { return a && b }()",
		"var _ [len([1]bool{true && false})]int; const c = 1 < 2 || false; for c {}; switch a { case c && c: fallthrough; default: }; panic(0)",
		"for i := range func(yield func(int) bool) { _ = a && yield(1) } { defer func() { _ = i > 0 || b }() }; goto end; end: ; return a",
	} {
		f.Add([]byte("package p; func f[T ~bool](a, b bool, t T) bool { t = t && !t; " + body + " }"))
	}

	f.Fuzz(func(t *testing.T, text []byte) {
		plain, err := imports.check(text)
		if err != nil || strings.Contains(string(text), probeName) ||
			slices.ContainsFunc([]string{"uint8", "uint16", "uint32", "uintptr"}, func(name string) bool { return plain.pkg.Scope().Lookup(name) != nil }) {
			t.Skip() // the manual names this limit
		}
		items := item.List(plain.syntax, plain.facts)
		if untyped := item.List(plain.syntax, nil); !slices.EqualFunc(items, untyped, func(a, b item.Item) bool { return a.Kind == b.Kind && a.Node == b.Node }) {
			t.Fatal("the items depend on types, so saved data would not merge")
		}
		r := probe.Runtime{Name: probeName, Path: "flags", Size: len(items) + 1, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}
		text = probe.Apply(plain.syntax, text, append(r.Host(plain.syntax), r.Probes(items, 1)...))
		probed, err := imports.check(text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if !slices.Equal(plain.words(), probed.words()) {
			t.Fatalf("the code has moved or changed:\n%s", text)
		}
	})
}
