package custom_test

import (
	"go/ast"
	"go/types"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/custom"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// internalUse is a fact about a function whose doc comment says that it is internal.
type internalUse struct{ Why string }

func (*internalUse) AFact() {}

var noInternal = &analysis.Analyzer{
	Name:      "nointernal",
	Doc:       "report calls of functions that are for internal use\n\nTheir doc comments say so.",
	FactTypes: []analysis.Fact{new(internalUse)},
	Run: func(pass *analysis.Pass) (any, error) {
		for _, file := range pass.Files {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && strings.Contains(fn.Doc.Text(), "Internal use") {
					pass.ExportObjectFact(pass.TypesInfo.Defs[fn.Name], &internalUse{fn.Doc.Text()})
				}
			}
		}
		for id, obj := range pass.TypesInfo.Uses {
			if fn, ok := obj.(*types.Func); ok && fn.Pkg() != pass.Pkg && pass.ImportObjectFact(fn, new(internalUse)) {
				pass.Reportf(id.Pos(), "%s is for internal use", fn.Name())
			}
		}
		return nil, nil
	},
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"teamgate": func() {
		a := *noInternal
		if name, ok := os.LookupEnv("ANALYZER_NAME"); ok {
			a.Name = name
		}
		custom.Main(&a)
	}})
}

func TestScripts(t *testing.T) {
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	testenv.Must(t, err)
	binary, err := exec.LookPath("teamgate")
	testenv.Must(t, err)
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=off", "GOTOOLCHAIN=local",
			"TEAMGATE="+binary, "QUALITYGATE_CACHE="+t.TempDir())
		return nil
	}})
}
