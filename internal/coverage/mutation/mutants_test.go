package mutation_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/switches"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/source"
)

const kinds = "testdata/kinds.txtar"

var (
	corpus  = flag.String("corpus", "", "a module in which TestEveryMutantCompiles looks, in place of its own")
	patches = flag.Int("patches", 1000, "how many patches TestEveryMutantCompiles checks")
)

func plan(t *testing.T, dir string) *mutation.Plan {
	t.Helper()
	set, err := source.Open(source.Request{Dir: dir})
	testenv.Must(t, err)
	s, err := scope.New(set, func(*source.Module) []string { return nil })
	testenv.Must(t, err)
	p, err := mutation.NewPlan(t.Context(), s, nil, mutation.Focus{})
	testenv.Must(t, err)
	return p
}

func goCommand(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%.6000s", args[0], err, out)
	}
	return string(out)
}

func TestTheMutantsAreThoseListed(t *testing.T) {
	for _, archive := range []string{kinds, corners(t)} {
		testenv.Cases(t, archive, func(t *testing.T, dir string) string {
			var list strings.Builder
			for _, m := range plan(t, dir).Mutants {
				fmt.Fprintf(&list, "%s %s: %s\n", m.Symbol, m.Kind, m.Change())
			}
			return list.String()
		})
	}
}

// corners has code with cgo, and code that is not run.
func corners(t *testing.T) string {
	testenv.Need(t, t.Name(), "gcc")
	return "testdata/corners.txtar"
}

func TestIdentitiesOutlastLayoutAndAreDistinct(t *testing.T) {
	dir := testenv.Unpack(t, kinds)
	ids := func() (all []string) {
		for _, m := range plan(t, dir).Mutants {
			all = append(all, m.ID)
		}
		return slices.Sorted(slices.Values(all))
	}
	before := ids()

	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		testenv.Must(t, err)
		moved := strings.NewReplacer("\nfunc ", "\r\n// A comment.\r\nfunc ", "\n", "\r\n", "a<b", "a  <  b", " + ", "+").Replace(string(text))
		testenv.Must(t, os.Remove(path))
		testenv.Must(t, os.WriteFile(strings.TrimSuffix(path, ".go")+" moved.go", []byte("\uFEFF"+moved), 0o666))
	}
	if after := ids(); !slices.Equal(before, after) || len(slices.Compact(after)) != len(before) {
		t.Errorf("the IDs were\n%s\nand are\n%s", before, after)
	}
}

func TestEveryMutantCompiles(t *testing.T) {
	if *corpus != "" {
		compiles(t, *corpus)
		return
	}
	compiles(t, testenv.Unpack(t, kinds))
	compiles(t, testenv.Unpack(t, corners(t)))
}

func compiles(t *testing.T, dir string) {
	p := plan(t, dir)
	board, err := switches.New(p.Scope, p.Build, nil, p.Mutants)
	testenv.Must(t, err)
	defer board.Close()
	goCommand(t, dir, board.Env(os.Environ()), "list", "-export", "./...")

	exports := map[string]string{}
	for line := range strings.Lines(goCommand(t, dir, nil, "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	imports := importer.ForCompiler(p.Scope.Set.Fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })

	t.Logf("%d mutants", len(p.Mutants))
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(p.Mutants))[:min(*patches, len(p.Mutants))] {
		if m := p.Mutants[i]; checkPatch(p, m, imports) != nil {
			t.Errorf("%s: %s: %v", m.Place().Location(), m.Change(), checkPatch(p, m, imports))
		}
	}
}

// checkPatch gives the first type error in a mutant's file.
func checkPatch(p *mutation.Plan, m *mutant.Mutant, imports types.Importer) (first error) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, f := range m.File.Package.Files {
		text := string(f.Text())
		if f == m.File {
			text = m.Mutated()
		}
		if compiled, counts := p.Build.Files[f]; f.Test || counts && !compiled.Built {
			continue
		}
		syntax, err := parser.ParseFile(fset, f.Path, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, syntax)
	}

	config := types.Config{Importer: imports, FakeImportC: true, Error: func(err error) {
		if first == nil && strings.HasPrefix(err.Error(), m.File.Path) {
			first = err
		}
	}}
	_, _ = config.Check(m.File.Package.ImportPath, fset, files, nil)
	return first
}

// Each patched copy is a package of one program, which prints the trace of the one that it is asked for.
func TestEachSwitchBehavesLikeItsPatch(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles a package for each mutant")
	}
	dir := testenv.Unpack(t, kinds)
	p := plan(t, dir)
	board, err := switches.New(p.Scope, p.Build, nil, p.Mutants)
	testenv.Must(t, err)
	defer board.Close()

	imports, traces := `"example.com/kinds"`, `"switched": kinds.Trace,`
	for _, m := range p.Mutants {
		copied := filepath.Join(dir, "m"+m.ID)
		testenv.Must(t, os.Mkdir(copied, 0o777))
		for _, f := range m.File.Package.Files {
			testenv.Must(t, os.WriteFile(filepath.Join(copied, f.Name()), f.Text(), 0o666))
		}
		testenv.Must(t, os.WriteFile(filepath.Join(copied, m.File.Name()), []byte(m.Mutated()), 0o666))
		imports += fmt.Sprintf(";m%s %q", m.ID, "example.com/kinds/m"+m.ID)
		traces += fmt.Sprintf("%q: m%[1]s.Trace,", m.ID)
	}
	program := filepath.Join(t.TempDir(), "main.go")
	text := `package main; import ("os";` + imports + `); func main() { os.Stdout.WriteString(map[string]func() string{` + traces + `}[os.Args[1]]()) }`
	testenv.Must(t, os.WriteFile(program, []byte(text), 0o666))
	goCommand(t, dir, board.Env(os.Environ()), "build", "-trimpath", "-gcflags=example.com/...=-N -l", "-o", program+".exe", program)

	trace := func(which string, on int) string {
		testenv.Must(t, board.Set(board.Slot.Dir, on, 0))
		out, err := exec.CommandContext(t.Context(), program+".exe", which).Output()
		return fmt.Sprint(string(out), err)
	}
	plain := trace("switched", switches.None)
	differs := map[int]bool{}
	for _, hit := range board.Read(board.Slot.Dir) {
		differs[int(hit.Mutant)] = hit.Differs || !p.Mutants[hit.Mutant].Watched
	}

	changed := 0
	for i, m := range p.Mutants {
		patched := trace(m.ID, switches.None)
		if diff := udiff.Unified("patch", "switch", patched, trace("switched", i)); diff != "" {
			t.Errorf("%s: %s:\n%.400s", m.Symbol, m.Change(), diff)
		}
		if patched == plain {
			continue
		}
		if changed++; !differs[i] {
			t.Errorf("%s: %s changes the trace, and its switch has not noticed", m.Symbol, m.Change())
		}
	}
	if changed < len(p.Mutants)*3/4 {
		t.Errorf("only %d of %d mutants change the trace", changed, len(p.Mutants))
	}
}
