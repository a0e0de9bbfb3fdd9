// Package adapt has the plumbing between other projects' linters and our rules:
// building and configuring analyzers, and guarding settings that are global.
package adapt

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// One gives a single analyzer as a Maker does.
func One(a *analysis.Analyzer) ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{a}, nil
}

// New makes an analyzer of a library that has none.
func New(name string, run func(*analysis.Pass) error, requires ...*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: name, Requires: requires,
		Run: func(pass *analysis.Pass) (any, error) { return nil, run(pass) },
	}
}

// Rename copies an analyzer under its linter's name, so that its messages get no prefix.
func Rename(name string, a *analysis.Analyzer) *analysis.Analyzer {
	renamed := *a
	renamed.Name = name
	return &renamed
}

// PerFile is New for a library that checks one file at a time.
func PerFile(name string, check func(*analysis.Pass, *ast.File) error) *analysis.Analyzer {
	return New(name, func(pass *analysis.Pass) error {
		for _, file := range pass.Files {
			if err := check(pass, file); err != nil {
				return err
			}
		}
		return nil
	})
}

// PerPass is for a library whose analyzer keeps state that passes must not share.
// Each pass builds its own. It is also Tried.
func PerPass(build func() (*analysis.Analyzer, error)) ([]*analysis.Analyzer, error) {
	first, err := build()
	if err != nil {
		return nil, err
	}

	a := *first
	a.Run = func(pass *analysis.Pass) (any, error) {
		own, err := build()
		if err != nil {
			return nil, err
		}
		return own.Run(pass)
	}
	return Tried(&a)
}

// Tried is One for an analyzer that checks its settings only when it runs. It runs
// it on an empty package, so that a mistake is one error, and not one for each package.
func Tried(a *analysis.Analyzer) ([]*analysis.Analyzer, error) {
	_, err := a.Run(&analysis.Pass{
		Analyzer: a, Fset: token.NewFileSet(), Pkg: types.NewPackage("empty", "empty"), TypesInfo: &types.Info{},
		ResultOf: map[*analysis.Analyzer]any{inspect.Analyzer: inspector.New(nil)},
	})
	if err != nil {
		return nil, err
	}
	return One(a)
}

// AtLeast reports whether the module's language version is at least the given one.
func AtLeast(env rule.Env, want string) bool {
	return version.Compare("go"+strings.TrimPrefix(env.GoVersion, "go"), "go"+want) >= 0
}
