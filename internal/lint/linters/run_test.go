package linters_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// A module is an unpacked fixture.
type module struct {
	fixture
	dir      string
	packages []*packages.Package
	unsaved  map[string][]byte
}

// A run gives a linter's findings, and the first file once it is fixed or formatted.
type run func(t *testing.T) (findings, text string)

func (m *module) env() rule.Env {
	env := rule.Env{ModulePath: "example.com/m", ModuleDir: m.dir, GoVersion: "1.26", Base: m.dir, ConfigDir: m.dir}
	text, _ := m.file("go.mod")
	if file, err := modfile.ParseLax("go.mod", []byte(text), nil); err == nil && file.Go != nil {
		env.ModulePath, env.GoVersion = file.Module.Mod.Path, file.Go.Version
	}
	return env
}

func (m *module) settings(r rule.Rule, variant string) (any, error) {
	if r.Settings == nil {
		return nil, nil
	}
	settings := r.Settings()
	if text, ok := m.file(variant + "yml"); ok {
		decoder := yaml.NewDecoder(strings.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(settings); err != nil {
			return nil, err
		}
	}
	_, err := json.Marshal(settings) // They are part of a cache key.
	return settings, err
}

func (m *module) build(variant string) (run, error) {
	var analyzers []*analysis.Analyzer
	for _, r := range rulesOf(m.linter) {
		settings, err := m.settings(r, variant)
		if err != nil {
			return nil, err
		}
		if r.NewFormatter != nil {
			format, err := r.NewFormatter(settings, m.env())
			return func(t *testing.T) (string, string) {
				text, err := format(filepath.Join(m.dir, m.first().Name), bytes.Clone(m.first().Data))
				testenv.Must(t, err)
				return "", string(text)
			}, err
		}
		if r.Selected != nil && !r.Selected(settings) {
			continue
		}
		built, err := r.New(settings, m.env())
		if err != nil {
			return nil, err
		}
		for _, a := range built {
			analyzers = append(analyzers, m.restrict(a, r.Needs))
		}
	}
	return func(t *testing.T) (string, string) { return m.analyze(t, analyzers) }, nil
}

// restrict gives an analyzer the fixture's text as an editor's unsaved text, and
// hides types from one whose rule does not ask for them.
func (m *module) restrict(a *analysis.Analyzer, needs rule.Needs) *analysis.Analyzer {
	restricted := *a
	restricted.Run = func(outer *analysis.Pass) (any, error) {
		pass := *outer
		pass.ReadFile = func(path string) ([]byte, error) {
			if text, ok := m.unsaved[path]; ok {
				return bytes.Clone(text), nil
			}
			return outer.ReadFile(path)
		}
		if needs < rule.Types {
			pass.TypesInfo, pass.TypesSizes, pass.Pkg = nil, nil, types.NewPackage(outer.Pkg.Path(), outer.Pkg.Name())
		}
		return a.Run(&pass)
	}
	return &restricted
}

// unsave leaves only the package clause of each Go file on disk, so that a linter
// which reads past Pass.ReadFile gives a wrong answer.
func (m *module) unsave(t *testing.T) {
	m.unsaved = map[string][]byte{}
	for _, p := range m.packages {
		// Such a linter's library opens the files of imports itself.
		if rulesOf(m.linter)[0].ReadsImports && p.Dir != m.dir {
			continue
		}
		for _, path := range p.GoFiles {
			text, err := os.ReadFile(path)
			testenv.Must(t, err)
			m.unsaved[path] = text
			testenv.Must(t, os.WriteFile(path, []byte("package "+p.Name+"\n"), 0o644))
		}
	}
}

// load type-checks the module's own packages, with the rest from export data.
func (m *module) load(t *testing.T) {
	tests := slices.ContainsFunc(m.archive.Files, func(file txtar.File) bool { return strings.HasSuffix(file.Name, "_test.go") })
	loaded, err := packages.Load(&packages.Config{Dir: m.dir, Mode: packages.LoadSyntax | packages.NeedModule | packages.NeedForTest, Tests: tests}, "./...")
	testenv.Must(t, err)
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatal(m.path, p.Errors)
		}
		maps.DeleteFunc(p.Imports, func(_ string, imported *packages.Package) bool { return len(imported.Syntax) == 0 })
		tested := slices.ContainsFunc(loaded, func(q *packages.Package) bool { return q.PkgPath == p.PkgPath && len(q.Syntax) > len(p.Syntax) })
		if !tested && !strings.HasSuffix(p.ID, ".test") {
			m.packages = append(m.packages, p)
		}
	}
}

// syntax prints every node, to show that no analyzer changes what all share.
func (m *module) syntax(t *testing.T) string {
	var out strings.Builder
	for _, p := range m.packages {
		testenv.Must(t, ast.Fprint(&out, nil, p.Syntax, func(name string, _ reflect.Value) bool { return name != "Scope" && name != "Obj" }))
	}
	return out.String()
}

func (m *module) analyze(t *testing.T, analyzers []*analysis.Analyzer) (string, string) {
	if m.packages == nil {
		m.load(t)
		m.unsave(t)
	}
	before := m.syntax(t)
	graph, err := checker.Analyze(analyzers, m.packages, nil)
	testenv.Must(t, err)
	if m.syntax(t) != before {
		t.Errorf("%s changed the syntax tree", m.linter)
	}

	var findings []found
	var edits []edit
	for _, action := range graph.Roots {
		testenv.Must(t, action.Err)
		fset := action.Package.Fset
		for _, d := range action.Diagnostics {
			at := fset.Position(d.Pos)
			if action.Analyzer.Name != m.linter {
				d.Message = action.Analyzer.Name + ": " + d.Message
			}
			findings = append(findings, found{at.Filename, at.Line, d.Message})
			if len(d.SuggestedFixes) > 0 && at.Filename == filepath.Join(m.dir, m.first().Name) {
				for _, e := range d.SuggestedFixes[0].TextEdits {
					edits = append(edits, edit{fset.Position(e.Pos).Offset, fset.Position(max(e.Pos, e.End)).Offset, string(e.NewText)})
				}
			}
		}
	}
	return render(m.dir, findings), apply(string(m.first().Data), edits)
}

type edit struct {
	start, end int
	text       string
}

func apply(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	for _, e := range slices.Backward(slices.Compact(edits)) {
		text = text[:e.start] + e.text + text[e.end:]
	}
	return text
}
