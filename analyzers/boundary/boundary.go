// Package boundary reports imports that break a project's layers, or that its config denies.
package boundary

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// New returns the boundary analyzer.
func New(opts Options) *analysis.Analyzer {
	return syntaxrule.Rule{Name: "boundary", Exclude: opts.Exclude, Invalid: opts.Validate(), Check: syntaxrule.ModuleWide(opts.scan)}.Analyzer()
}

// An edge is one import.
type edge struct {
	file *source.File
	spec *ast.ImportSpec
	path string
	// to is nil for a package outside the project.
	to *source.Package
}

// A graph has the imports among a project's packages.
type graph struct {
	Options
	packages map[string]*source.Package // by import path
	parts    map[*source.Package]part   // of those that are in a layer
	// names are the layers as findings have them.
	names [][]string
	// chains keeps the results of chainsFrom.
	chains map[*source.Package][][]edge
}

func (o Options) scan(s syntaxrule.Scope) map[*source.Package][]finding.Finding {
	g := o.newGraph(s.Package.Module)
	found := map[*source.Package][]finding.Finding{}
	for _, m := range s.Package.Module.Peers() {
		files := source.Files(m.Packages)
		source.Parse(files)
		for _, file := range files {
			// A generator is a program of its own, wherever it lies.
			if file.Test && !o.Tests || file.Standalone() || !s.Checks(file) {
				continue
			}
			for _, e := range g.importsOf(file) {
				found[file.Package] = slices.Concat(found[file.Package], g.checkLayers(e), g.checkDenials(e))
			}
		}
	}
	return found
}

func (o Options) newGraph(m *source.Module) *graph {
	g := &graph{Options: o, packages: map[string]*source.Package{}, parts: map[*source.Package]part{}, chains: map[*source.Package][][]edge{}}
	for _, layer := range o.Layers {
		g.names = append(g.names, layer)
	}
	for _, pkg := range m.Project.Packages() {
		g.packages[pkg.ImportPath] = pkg
		if p, ok := partOf(o.Layers, source.Rel(m.Base, pkg.Dir)); ok {
			g.parts[pkg] = p
		}
	}
	return g
}

func (g *graph) importsOf(file *source.File) []edge {
	var edges []edge
	for _, spec := range file.Syntax().Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		edges = append(edges, edge{file, spec, path, g.packages[path]})
	}
	return edges
}

func (g *graph) checkDenials(e edge) []finding.Finding {
	dir := e.file.Package.Rel()
	for _, d := range g.Deny {
		target, ok := d.target(e)
		if !ok || len(d.From) > 0 && !coversAny(d.From, dir) || coversAny(d.Except, dir) {
			continue
		}
		return []finding.Finding{{
			Place:   e.file.At(e.spec.Pos()),
			Metric:  "deny",
			Message: fmt.Sprintf("%s may not import %s: %s", label(e.file.Package), e.path, d.Why),
			Arrow:   &finding.Arrow{Layers: g.names, From: cmp.Or(g.parts[e.file.Package].name, dir), To: cmp.Or(g.parts[e.to].name, target)},
		}}
	}
	return nil
}

// label names a package by its directory, and the root by its import path.
func label(pkg *source.Package) string {
	if dir := pkg.Rel(); dir != "." {
		return dir
	}
	return pkg.ImportPath
}
