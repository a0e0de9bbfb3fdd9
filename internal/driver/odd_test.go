package driver_test

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

type (
	colour struct{ Name string }
	weight struct{ Grams int }
)

func (*colour) AFact() {}
func (*weight) AFact() {}

// describer gives every object two facts, and reports those that it can import.
var describer = &analysis.Analyzer{Name: "describer", Doc: "describe", FactTypes: []analysis.Fact{new(colour), new(weight)}, Run: func(pass *analysis.Pass) (any, error) {
	pass.Fset.AddFile("scratch/note.go", -1, 1)
	for _, obj := range pass.TypesInfo.Defs {
		if obj != nil && obj.Pkg() == pass.Pkg {
			pass.ExportObjectFact(obj, &colour{obj.Name()})
			pass.ExportObjectFact(obj, &weight{len(obj.Name())})
		}
	}

	pass.AllPackageFacts()
	pass.AllObjectFacts()
	for id, obj := range pass.TypesInfo.Uses {
		var w weight
		if obj.Pkg() != pass.Pkg && pass.ImportObjectFact(obj, &w) {
			pass.Reportf(id.Pos(), "%s weighs %d", obj.Name(), w.Grams)
		}
		// This object has a name that others have too, and is in no scope.
		if stray := types.NewVar(token.NoPos, obj.Pkg(), obj.Name(), obj.Type()); pass.ImportObjectFact(stray, &w) {
			pass.Reportf(id.Pos(), "a stray %s has a fact", obj.Name())
		}
	}
	return nil, nil
}}

// asker declares no facts, and so must get none.
var asker = &analysis.Analyzer{Name: "asker", Doc: "ask", Run: func(pass *analysis.Pass) (any, error) {
	for _, fact := range pass.AllObjectFacts() {
		pass.Reportf(pass.Files[0].Package, "%v", fact)
	}
	return nil, nil
}}

func TestFactsOfSeveralTypesAndHiddenObjectsTravelAsUnderTheChecker(t *testing.T) {
	dir := chain(t)
	write(t, dir, "base/hidden.go", "package base\n\ntype hidden struct{ N int }\n")
	j := newJob(t, in(dir), nil, slices.Concat(linters(rule.Syntax, describer), linters(rule.Types, asker)))
	if got, want := j.findings(t), j.oracle(t, dir, "./..."); !slices.Equal(got, want) || len(got) != 2 {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAProducerThatFailsOnAnImportLeavesNoOldResultStanding(t *testing.T) {
	picky := &analysis.Analyzer{Name: "picky", FactTypes: []analysis.Fact{new(colour)}, Run: func(pass *analysis.Pass) (any, error) {
		if pass.Pkg.Scope().Lookup("bad") != nil {
			return nil, errors.New("it is bad")
		}
		return nil, nil
	}}
	dir, store := chain(t), newCache(t)
	write(t, dir, "side/side.go", "package side\n")
	write(t, dir, "mid/more.go", "package mid\n\nimport _ \"example.com/chain/side\"\n")
	newJob(t, in(dir, "./mid"), store, linters(rule.Types, picky)).findings(t)

	write(t, dir, "base/base.go", base+"var bad int\n")
	newJob(t, in(dir, "./mid"), store, linters(rule.Types, picky)).wantError(t, "it is bad")
}

func TestAFindingWithoutAPlaceOfItsOwnIsKept(t *testing.T) {
	vague := &analysis.Analyzer{Name: "vague", Run: func(pass *analysis.Pass) (any, error) {
		file := pass.Files[0]
		elsewhere := []analysis.SuggestedFix{{Message: "edit nothing", TextEdits: []analysis.TextEdit{{}}}}
		pass.Report(analysis.Diagnostic{Message: "nowhere", SuggestedFixes: elsewhere})
		pass.Report(analysis.Diagnostic{Pos: file.Decls[0].Pos(), End: file.Package, Message: "backwards"})
		return nil, nil
	}}
	got := strings.Join(newJob(t, in(chain(t), "./base"), nil, linters(rule.Types, vague)).findings(t), "\n")
	if !strings.Contains(got, "base.go:1:1: nowhere") || !strings.Contains(got, "base.go:3:1: backwards") {
		t.Errorf("got:\n%s", got)
	}
}

func TestWhatCannotBeCachedIsAnError(t *testing.T) {
	j := newJob(t, in(chain(t), "./base"), nil, linters(rule.Types, asker))
	j.plan.Checks[0].Collect = func(*analysis.Pass, []driver.Output) any { return func() {} }
	j.wantError(t, "unsupported type")

	rules := linters(rule.Types, asker)
	rules[0].Settings = new(func())
	if _, err := bundle.NewBuilder(new(source.Snapshot)).Plan("", rules); err == nil || !strings.Contains(err.Error(), "cannot be part of a cache key") {
		t.Errorf("got %v", err)
	}
}

func TestDeclarationsOfWhatIsNoImportPathAreMissing(t *testing.T) {
	set, err := source.Open(in(chain(t)))
	testenv.Must(t, err)
	decls, err := driver.LoadDeclarations(t.Context(), set.Projects[0], []string{"./base"}, driver.Job{})
	if err != nil || decls.Import(t.Context(), "./base") != nil {
		t.Errorf("got a package, or %v", err)
	}
}

// hostPass is what another driver gives a guest, for a package whose one file the go command made.
func hostPass(t *testing.T, imports ...*types.Package) *analysis.Pass {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, filepath.Join(t.TempDir(), "_cgo_gotypes.go"), "package p\n", 0)
	testenv.Must(t, err)
	pkg := types.NewPackage("p", "p")
	pkg.SetImports(imports)
	return &analysis.Pass{
		Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: new(types.Info), Module: new(analysis.Module),
		ImportPackageFact: func(*types.Package, analysis.Fact) bool { return false }, ExportPackageFact: func(analysis.Fact) {},
	}
}

func TestAGuestRefusesImportsThatLackItsFacts(t *testing.T) {
	j := newJob(t, in(chain(t)), nil, linters(rule.Types, describer))
	_, err := driver.Guest{Checks: j.plan.Checks}.Run(t.Context(), hostPass(t, types.NewPackage("q", "q")))
	if err == nil || !strings.Contains(err.Error(), "analyzer describer has not run on q") {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsReportedInCodeThatTheGoCommandMade(t *testing.T) {
	eager := &analysis.Analyzer{Name: "eager", Run: func(pass *analysis.Pass) (any, error) {
		pass.Reportf(pass.Files[0].Package, "a package")
		return nil, nil
	}}
	j := newJob(t, in(chain(t)), nil, linters(rule.Syntax, eager))
	results, err := driver.Guest{Checks: j.plan.Checks}.Run(t.Context(), hostPass(t))
	if err != nil || results[0].Data != nil {
		t.Errorf("got %v, %v", results, err)
	}
}

func TestAGuestThatIsCancelledCompletesNoCheck(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	j := newJob(t, in(chain(t)), nil, linters(rule.Types, asker))
	results, _ := driver.Guest{Checks: j.plan.Checks}.Run(ctx, hostPass(t))
	if len(results) != 1 || results[0].Complete {
		t.Errorf("got %v", results)
	}
}

func TestAResultThatReadGoModFollowsIt(t *testing.T) {
	counter := &analysis.Analyzer{Name: "counter", Run: func(pass *analysis.Pass) (any, error) {
		text, err := pass.ReadFile(pass.Module.GoMod)
		pass.Reportf(pass.Files[0].Package, "%d comments", strings.Count(string(text), "//"))
		return nil, err
	}}
	dir, store := chain(t), newCache(t)
	for _, comments := range []int{1, 2} {
		write(t, dir, "go.mod", "module example.com/chain\n\ngo 1.24\n"+strings.Repeat("// note\n", comments))
		got := newJob(t, in(dir, "./base"), store, linters(rule.Types, counter)).findings(t)
		if !strings.Contains(got[0], fmt.Sprint(comments, " comments")) {
			t.Errorf("with %d comments, got %q", comments, got)
		}
	}
}

func TestNothingIsPlannedUnderABrokenStaticcheckConf(t *testing.T) {
	dir := chain(t)
	write(t, dir, "staticcheck.conf", "checks = [")
	r, _ := rule.Lookup("SA4006")
	plan, err := bundle.NewBuilder(new(source.Snapshot)).Plan(dir, []bundle.Enabled{{Rule: r}})
	if err == nil || len(plan.Checks) > 0 {
		t.Errorf("got %d checks, and %v", len(plan.Checks), err)
	}
}

func TestUnsavedTextNeedsATemporaryDirectory(t *testing.T) {
	dir := chain(t)
	req := in(dir, "./base")
	req.Overlay = map[string][]byte{filepath.Join(dir, "base", "new.go"): []byte("package base\n")}
	j := newJob(t, req, nil, linters(rule.Types, asker))
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, filepath.Join(dir, "gone"))
	}
	if _, err := driver.Run(t.Context(), j.Job); err == nil || !strings.Contains(err.Error(), "gone") {
		t.Errorf("got %v", err)
	}
}
