package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// An outcome is what came of analysing a node. With an error there may still be
// a payload, and a result.
type outcome struct {
	result  any
	payload *payload
	err     error
}

// A world is one package with its syntax, and the types of all that it can see.
type world struct {
	*task
	fset  *token.FileSet
	files []*ast.File
	pkg   *types.Package
	info  *types.Info
	sizes types.Sizes
	facts *factStore

	mu     sync.Mutex
	passes map[*analysis.Analyzer]func() (any, error)
}

func (r *run) analyse(ctx context.Context, t *task) (out outcome) {
	defer syntaxrule.Recover(&out.err, "the type checker or an analyzer", t.path)
	w := &world{task: t, fset: token.NewFileSet(), passes: map[*analysis.Analyzer]func() (any, error){}}
	if err := r.parse(ctx, w); err != nil {
		return outcome{err: r.advise(t.node, err)}
	}
	// After a type error the declarations are mostly still good, and let the
	// importers be checked.
	out.err = r.advise(t.node, r.typeCheck(ctx, w))
	if w.pkg == nil {
		return out
	}
	w.facts = newFactStore(w, func(path string) (*payload, error) { return r.payloadOf(ctx, r.provider(t.node, path)) })
	if out.err == nil && t.step.Analyzer != nil {
		out.result, out.err = w.run(t.step.Analyzer)
		if out.err != nil && !t.sound {
			out.err = fmt.Errorf("%s was not fully analysed, because a package that it imports has errors", t.path)
		}
		out.err = errors.Join(out.err, w.facts.err)
	}
	if t.wantExport {
		var export bytes.Buffer
		out.err = errors.Join(out.err, gcexportdata.Write(&export, r.nowhere(w.fset), w.pkg))
		out.payload = &payload{bytes.Clone(export.Bytes()), w.facts.table()}
	}
	return out
}

// nowhere maps all positions to one, so that export data does not change when
// lines move. To give none would crash U1000, which asks for the file of a
// variable that is assigned through a dot import.
func (r *run) nowhere(fset *token.FileSet) *token.FileSet {
	if r.lenient {
		return nil // no analyzer runs
	}
	flat := token.NewFileSet()
	flat.AddFile("", -1, fset.Base()).AddLineColumnInfo(0, "imported/package.go", 1, 0)
	return flat
}

// provider gives the node that stands for an import path, as seen from n.
func (r *run) provider(n *node, path string) *node {
	if n.underTest != nil && n.underTest.path == path {
		return n.underTest
	}
	return r.graph.byID[path]
}

// run runs an analyzer once, after those that it requires.
func (w *world) run(a *analysis.Analyzer) (any, error) {
	w.mu.Lock()
	once := w.passes[a]
	if once == nil {
		once = sync.OnceValues(func() (any, error) { return w.pass(a) })
		w.passes[a] = once
	}
	w.mu.Unlock()
	return once()
}

func (w *world) pass(a *analysis.Analyzer) (any, error) {
	// A large package at the end of a run would otherwise leave cores idle.
	const worthSpreading = 16
	if len(a.Requires) > worthSpreading {
		parallel.Each(a.Requires, func(required *analysis.Analyzer) { _, _ = w.run(required) })
	}
	results := make(map[*analysis.Analyzer]any, len(a.Requires))
	for _, required := range a.Requires {
		result, err := w.run(required)
		if err != nil {
			return nil, err
		}
		results[required] = result
	}
	pass := &analysis.Pass{
		Analyzer:     a,
		Fset:         w.fset,
		Files:        w.files,
		OtherFiles:   w.paths(w.otherFiles()),
		IgnoredFiles: w.paths(w.IgnoredGoFiles, w.IgnoredOtherFiles),
		Pkg:          w.pkg,
		TypesInfo:    w.info,
		TypesSizes:   w.sizes,
		ResultOf:     results,
		Report:       func(analysis.Diagnostic) {}, // a step's outcome is its result
		ReadFile:     w.read,
		Module:       &analysis.Module{},
	}
	if m := w.Module; m != nil {
		pass.Module = &analysis.Module{Path: m.Path, Version: m.Version, GoVersion: m.GoVersion, Main: w.own != nil}
	}
	w.facts.serve(pass)
	return a.Run(pass)
}

func (n *node) paths(lists ...[]string) []string {
	var paths []string
	for _, names := range lists {
		for _, name := range names {
			paths = append(paths, filepath.Join(n.Dir, name))
		}
	}
	return paths
}
