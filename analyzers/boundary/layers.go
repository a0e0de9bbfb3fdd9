package boundary

import (
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A part is one of the peers of a layer.
type part struct {
	// name is its glob, and layer counts from the top.
	name  string
	layer int
}

// checkLayers reports the first thing that an import reaches and must not.
func (g *graph) checkLayers(e edge) []finding.Finding {
	from, layered := g.parts[e.file.Package]
	if !layered || e.to == nil {
		return nil
	}

	chains := [][]edge{nil}
	if _, direct := g.parts[e.to]; !direct {
		chains = g.chainsFrom(e.to)
	}
	for _, rest := range chains {
		chain := append([]edge{e}, rest...)
		if to := g.parts[chain[len(chain)-1].to]; to != from && to.layer <= from.layer {
			return []finding.Finding{g.violation(chain, from, to)}
		}
	}
	return nil
}

// chainsFrom gives, for each part that a package in no layer reaches through others
// like it, the shortest chain of imports.
func (g *graph) chainsFrom(start *source.Package) [][]edge {
	if chains, ok := g.chains[start]; ok {
		return chains
	}

	var chains [][]edge
	reached := map[part]bool{}
	routes := map[*source.Package][]edge{start: {}}
	for queue := []*source.Package{start}; len(queue) > 0; queue = queue[1:] {
		for _, e := range g.builtImports(queue[0]) {
			if routes[e.to] != nil {
				continue
			}
			routes[e.to] = append(slices.Clip(routes[queue[0]]), e)

			p, layered := g.parts[e.to]
			if !layered {
				queue = append(queue, e.to)
			} else if !reached[p] {
				reached[p], chains = true, append(chains, routes[e.to])
			}
		}
	}
	g.chains[start] = chains
	return chains
}

// builtImports gives the project's packages that an importer of pkg gets with it.
func (g *graph) builtImports(pkg *source.Package) []edge {
	var edges []edge
	for _, file := range pkg.Files {
		if !file.Test && !file.Standalone() {
			edges = append(edges, g.importsOf(file)...)
		}
	}
	return slices.DeleteFunc(edges, func(e edge) bool { return e.to == nil })
}

func (g *graph) violation(chain []edge, from, to part) finding.Finding {
	first, last := chain[0], chain[len(chain)-1]
	f := finding.Finding{
		Place:  first.file.At(first.spec.Pos()),
		Metric: "layer",
		Remedy: "move what both need into a later layer, or pass it in",
		Arrow:  &finding.Arrow{Layers: g.names, From: from.name, To: to.name},
	}
	why := fmt.Sprintf("%s is a layer above %s", to.name, from.name)
	if to.layer == from.layer {
		f.Metric, why = "peer", fmt.Sprintf("%s and %s are peers", from.name, to.name)
	}

	through := ""
	if len(chain) > 1 {
		through = ", and through it " + last.path
	}
	f.Message = fmt.Sprintf("%s imports %s%s, but %s", label(first.file.Package), first.path, through, why)
	for _, e := range chain[1:] {
		f.Related = append(f.Related, finding.Related{Place: e.file.At(e.spec.Pos()), Message: label(e.file.Package) + " imports " + e.path})
	}
	return f
}
