package driver_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/buildssa"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// The analyzers here use what go/analysis allows, and vet and staticcheck do not.

// A sealed fact has nothing that JSON could see.
type sealed struct{ text string }

func (*sealed) AFact()                       {}
func (s *sealed) GobEncode() ([]byte, error) { return []byte(s.text), nil }
func (s *sealed) GobDecode(data []byte) error {
	s.text = string(data)
	return nil
}

// labels gives every type, field and method a fact, and reports those of imports.
var labels = &analysis.Analyzer{Name: "labels", Doc: "-", FactTypes: []analysis.Fact{new(sealed)}, Run: func(pass *analysis.Pass) (any, error) {
	for _, obj := range pass.TypesInfo.Defs {
		if _, isType := obj.(*types.TypeName); obj != nil && (obj.Parent() == nil || isType && obj.Parent() == pass.Pkg.Scope()) && obj.Name() != "init" && obj.Name() != "_" {
			pass.ExportObjectFact(obj, &sealed{pass.Pkg.Name() + "." + obj.Name()})
		}
	}
	for id, obj := range pass.TypesInfo.Uses {
		if fact := new(sealed); obj.Pkg() != pass.Pkg && pass.ImportObjectFact(obj, fact) {
			pass.Reportf(id.Pos(), "uses %s", fact.text)
		}
	}
	for _, f := range pass.AllObjectFacts() {
		pass.Reportf(pass.Files[0].Package, "knows %s", f.Fact.(*sealed).text)
	}
	return nil, nil
}}

type registered struct {
	Names map[string][]*int
	Count [1]any
}

func (*registered) AFact() {}

// registry makes a package fact of the calls to register, wherever they are.
var registry = &analysis.Analyzer{Name: "registry", Doc: "-", FactTypes: []analysis.Fact{new(registered)}, Run: func(pass *analysis.Pass) (any, error) {
	own := registered{Names: map[string][]*int{}}
	for _, f := range pass.Files {
		for n := range ast.Preorder(f) {
			if call, ok := n.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "register" {
				own.Names[types.ExprString(call.Args[0])] = []*int{new(1)}
			}
		}
	}
	if len(own.Names) > 0 {
		pass.ExportPackageFact(&own)
	}
	for _, f := range pass.AllPackageFacts() {
		for name := range f.Fact.(*registered).Names {
			pass.Reportf(pass.Files[0].Package, "%s registers %s", f.Package.Path(), name)
		}
	}
	return nil, nil
}}

// blocks sees that a call does not return only if ctrlflow's facts reach it.
var blocks = &analysis.Analyzer{Name: "blocks", Doc: "-", Requires: []*analysis.Analyzer{buildssa.Analyzer}, Run: func(pass *analysis.Pass) (any, error) {
	for _, fn := range pass.ResultOf[buildssa.Analyzer].(*buildssa.SSA).SrcFuncs {
		for _, b := range fn.Blocks {
			pass.Reportf(fn.Pos(), "block %d ends in %T", b.Index, b.Instrs[len(b.Instrs)-1])
		}
	}
	return nil, nil
}}

// places reports where imported objects are declared.
var places = &analysis.Analyzer{Name: "places", Doc: "-", Run: func(pass *analysis.Pass) (any, error) {
	for id, obj := range pass.TypesInfo.Uses {
		if obj.Pkg() != nil && obj.Pkg() != pass.Pkg {
			pass.Reportf(id.Pos(), "%s is at %s", obj.Name(), pass.Fset.Position(obj.Pos()))
		}
	}
	return nil, nil
}}

var environment = &analysis.Analyzer{Name: "environment", Doc: "-", Run: func(pass *analysis.Pass) (any, error) {
	m := pass.Module
	pass.Reportf(pass.Files[0].Package, "%s %s %s %s %t, words of %d, %d objects",
		m.Path, m.Dir, m.GoMod, m.GoVersion, m.Main, pass.TypesSizes.Sizeof(types.Typ[types.Int]), len(pass.Files[0].Scope.Objects))
	return nil, nil
}}

func TestForeignAnalyzersFindWhatTheyDoUnderTheStockChecker(t *testing.T) {
	dir, store := testenv.Unpack(t, "testdata/facts.txtar"), newCache(t)
	rules := linters(rule.Types, labels, registry, blocks, places, environment)
	for _, step := range []struct{ name, file, text, shows string }{
		{"cold", "", "", "mid registers \"from unexported code\""},
		{"warm", "", "", "knows mid.reset"},
		{"the lines of an indirect import move", "dep/leaf/leaf.go",
			"package leaf\n\n\n\nfunc init() { register(\"leaf\") }\nfunc register(string) {}\ntype Conn struct{ fd int }\nfunc (Conn) Close() {}\ntype Unseen struct{}\nfunc Stop() { halt() }\nfunc halt() { panic(\"stop\") }\n",
			"leaf.go:8:13"},
		{"an init function changes", "dep/silent/silent.go", "package silent\nfunc init() { register(\"anew\") }\nfunc register(string) {}\n", "silent registers \"anew\""},
		{"a new type", "dep/silent/more.go", "package silent\ntype More struct{}\n", "knows silent.More"},
	} {
		if step.file != "" {
			write(t, dir, step.file, step.text)
		}
		j := newJob(t, in(dir), store, rules)
		want := j.oracle(t, dir, "./...")
		if diff := cmp.Diff(want, j.findings(t)); diff != "" || !strings.Contains(strings.Join(want, "\n"), step.shows) {
			t.Errorf("%s: want a finding with %q, and (-checker +driver):\n%s", step.name, step.shows, diff)
		}
	}
}

func TestAGuestFindsWhatItsAnalyzersDoInTheHost(t *testing.T) {
	dir := testenv.Unpack(t, "testdata/facts.txtar")
	j := newJob(t, in(dir), nil, slices.Concat(linters(rule.Types, registry, blocks), linters(rule.Syntax, environment)))
	guest := driver.Guest{Checks: j.plan.Checks, Producers: j.plan.Producers()}
	host := &analysis.Analyzer{Name: "host", Doc: "-", FactTypes: guest.FactTypes(), ResultType: reflect.TypeFor[[]driver.Result](),
		Run: func(pass *analysis.Pass) (any, error) { return guest.Run(t.Context(), pass) }}

	var got []string
	for _, act := range stock(t, dir, nil, []string{"./..."}, []*analysis.Analyzer{host}) {
		got = append(got, spell(t, j.plan, strings.TrimSuffix(act.Package.PkgPath, "_test"), act.Result.([]driver.Result))...)
	}
	slices.Sort(got)
	if diff := cmp.Diff(j.oracle(t, dir, "./..."), got); diff != "" {
		t.Errorf("(-alone +as a guest):\n%s", diff)
	}
}

type mark struct{ Text string }

func (*mark) AFact() {}

// marker states a text about each package, and reports those of its imports.
func marker(text string) *analysis.Analyzer {
	return &analysis.Analyzer{Name: "marker", FactTypes: []analysis.Fact{new(mark)}, Run: func(pass *analysis.Pass) (any, error) {
		pass.ExportPackageFact(&mark{text})
		for _, pkg := range pass.Pkg.Imports() {
			if fact := new(mark); pass.ImportPackageFact(pkg, fact) {
				pass.Reportf(pass.Files[0].Package, "%s is %s", pkg.Name(), fact.Text)
			}
		}
		return nil, nil
	}}
}

func TestFactsAndFindingsFollowTheSettings(t *testing.T) {
	dir, store := chain(t), newCache(t)
	for _, text := range []string{"red", "green", "red"} {
		rules := linters(rule.Types, marker(text))
		rules[0].Settings = &mark{text}
		want := []string{fmt.Sprintf("example.com/chain/top/top.go:1:1: mid is %s (marker)", text)}
		if diff := cmp.Diff(want, newJob(t, in(dir, "./top"), store, rules).findings(t)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAnAnalyzerRunsDespiteTypeErrorsOnlyIfItSaysSo(t *testing.T) {
	dir := chain(t)
	write(t, dir, "base/more.go", "package base\n\nvar Free int = \"\"\n")
	count := func(pass *analysis.Pass) (any, error) {
		pass.Reportf(pass.Files[0].Package, "%d errors", len(pass.TypeErrors))
		return nil, nil
	}
	rules := linters(rule.Types, &analysis.Analyzer{Name: "hardy", RunDespiteErrors: true, Run: count}, &analysis.Analyzer{Name: "tender", Run: count})

	got, err := newJob(t, in(dir, "./base"), nil, rules).try(t)
	if want := []string{"example.com/chain/base/base.go:1:1: 1 errors (hardy)"}; !slices.Equal(got, want) || err == nil {
		t.Errorf("got %q, %v; want %q and the type error", got, err, want)
	}
}

func TestSyntaxRulesCauseNoTypeCheck(t *testing.T) {
	dir := chain(t)
	write(t, dir, "base/more.go", "package base\n\nimport _ \"example.com/chain/nowhere\"\n\nvar Free int = \"\"\n")
	names := &analysis.Analyzer{Name: "names", Run: func(pass *analysis.Pass) (any, error) {
		pass.Reportf(pass.Files[0].Package, "%s, types: %t", pass.Pkg.Name(), pass.TypesInfo != nil)
		return nil, nil
	}}
	want := []string{"example.com/chain/base/base.go:1:1: base, types: false (names)", "example.com/chain/mid/mid.go:1:1: mid, types: false (names)"}

	if diff := cmp.Diff(want, newJob(t, in(dir, "./base", "./mid"), nil, linters(rule.Syntax, names)).findings(t)); diff != "" {
		t.Error(diff)
	}
	// Beside a rule that needs types, it still finds the same.
	got, err := newJob(t, in(dir, "./base", "./mid"), nil, append(linters(rule.Syntax, names), linters(rule.Types, places)...)).try(t)
	if !slices.Equal(got, want) || err == nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatAnAnalyzerReadsOutsideItsPackageIsNeverStale(t *testing.T) {
	dir, store := chain(t), newCache(t)
	reader := &analysis.Analyzer{Name: "reader", Run: func(pass *analysis.Pass) (any, error) {
		text, err := pass.ReadFile(filepath.Join(dir, "word.txt"))
		pass.Reportf(pass.Files[0].Package, "%s", text)
		return nil, err
	}}
	for _, word := range []string{"one", "two"} {
		write(t, dir, "word.txt", word)
		if got := newJob(t, in(dir, "./base"), store, linters(rule.Text, reader)).findings(t); !strings.Contains(got[0], word) {
			t.Errorf("got %q, want %q", got, word)
		}
	}
}
