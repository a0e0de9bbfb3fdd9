package gocritic

import (
	"go/ast"
	gobuild "go/build"
	"go/token"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
	"testing/fstest"

	"github.com/go-critic/go-critic/checkers/rulesdata"
	"github.com/go-critic/go-critic/linter"
	"github.com/quasilyte/go-ruleguard/ruleguard"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
)

// builtinRules has the enabled checks that are written as ruleguard rules. The
// library's own loader starts the go command and type-checks fmt for them.
//
// An engine reports only the first rule that matches a node, so each check needs
// its own. But most files have no findings, and one walk of all can tell that.
type builtinRules struct {
	all  *ruleguard.Engine
	each map[string]func() (*ruleguard.Engine, error)
}

func loadBuiltin(enabled []string) (*builtinRules, error) {
	rules := &builtinRules{each: map[string]func() (*ruleguard.Engine, error){}}
	for _, group := range rulesdata.PrecompiledRules.RuleGroups {
		if slices.Contains(enabled, group.Name) {
			rules.each[group.Name] = sync.OnceValues(func() (*ruleguard.Engine, error) { return builtinEngine(group.Name) })
		}
	}

	var err error
	rules.all, err = builtinEngine(enabled...)
	return rules, err
}

func builtinEngine(checks ...string) (*ruleguard.Engine, error) {
	engine := ruleguard.NewEngine()
	engine.BuildContext = stubs()
	ctx := &ruleguard.LoadContext{
		Fset:        token.NewFileSet(),
		GroupFilter: func(group *ruleguard.GoRuleGroup) bool { return slices.Contains(checks, group.Name) },
	}
	return engine, engine.LoadFromIR(ctx, "rules.go", rulesdata.PrecompiledRules)
}

// stubs is a standard library that has only the interfaces which the rules name.
func stubs() *gobuild.Context {
	files := fstest.MapFS{
		"goroot/src/fmt/fmt.go": {Data: []byte("package fmt; type Stringer interface{ String() string }")},
		"goroot/src/io/io.go": {Data: []byte(`package io
			type Writer interface{ Write([]byte) (int, error) }
			type ByteWriter interface{ WriteByte(byte) error }
			type StringWriter interface{ WriteString(string) (int, error) }`)},
	}
	return &gobuild.Context{
		GOROOT: "goroot", Compiler: "gc", JoinPath: path.Join,
		IsDir:    func(name string) bool { return files[path.Join(name, path.Base(name)+".go")] != nil },
		OpenFile: func(name string) (io.ReadCloser, error) { return files.Open(name) },
		ReadDir: func(name string) ([]fs.FileInfo, error) {
			info, err := files.Stat(path.Join(name, path.Base(name)+".go"))
			return []fs.FileInfo{info}, err
		},
	}
}

// runRules runs the checks that are written as ruleguard rules, ours and the project's.
func (c *critic) runRules(pass *analysis.Pass, view *physical.View) error {
	builtin, err := c.builtin()
	if err != nil {
		return err
	}
	custom, err := c.custom()
	if err != nil {
		return err
	}

	ctx := ruleguard.RunContext{
		Fset: view.Fset, Pkg: pass.Pkg, Types: pass.TypesInfo, Sizes: pass.TypesSizes,
		GoVersion: ruleguard.GoVersion(c.goVersion), TruncateLen: 100,
	}
	for _, file := range pass.Files {
		if err := builtin.run(ctx, file, pass.Report); err != nil {
			return err
		}
		if custom == nil {
			continue
		}
		if err := runEngine(custom, "ruleguard", ctx, file, pass.Report); err != nil {
			return err
		}
	}
	return nil
}

func (b *builtinRules) run(ctx ruleguard.RunContext, file *ast.File, report func(analysis.Diagnostic)) error {
	found := false
	if err := runEngine(b.all, "", ctx, file, func(analysis.Diagnostic) { found = true }); err != nil {
		return err
	}
	if !found {
		return nil
	}

	for _, check := range slices.Sorted(maps.Keys(b.each)) {
		engine, err := b.each[check]()
		if err != nil {
			return err
		}
		if err := runEngine(engine, check, ctx, file, report); err != nil {
			return err
		}
	}
	return nil
}

func runEngine(engine *ruleguard.Engine, check string, ctx ruleguard.RunContext, file *ast.File, report func(analysis.Diagnostic)) error {
	ctx.Report = func(data *ruleguard.ReportData) {
		warning := linter.Warning{Pos: data.Node.Pos(), Text: data.Message}
		if data.Suggestion != nil {
			warning.Suggestion = linter.QuickFix(*data.Suggestion)
		}
		report(diagnostic(check, warning))
	}
	return engine.Run(&ctx, file)
}
