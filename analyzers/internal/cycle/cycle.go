// Package cycle finds the strongly connected components of a graph, by Tarjan's
// method. It explores only what the nodes asked about can reach.
package cycle

import "slices"

// A Finder keeps what it has found for later questions.
type Finder[T comparable] struct {
	edges   func(T) []T
	visited map[T]*visit[T]
	// open has the nodes whose component is not complete yet.
	open []T
}

type visit[T comparable] struct {
	order, low int
	// component is nil while the node is open.
	component *Component[T]
}

// A Component is nodes of which each can reach every other.
type Component[T comparable] struct {
	Nodes []T
	// Cyclic is false for a single node that has no edge to itself.
	Cyclic bool
	// Closed says that no edge leads out of the component.
	Closed bool
}

// NewFinder returns a finder that calls edges once for each node.
func NewFinder[T comparable](edges func(T) []T) *Finder[T] {
	return &Finder[T]{edges: edges, visited: map[T]*visit[T]{}}
}

// Component gives the component of a node.
func (f *Finder[T]) Component(node T) *Component[T] {
	if f.visited[node] == nil {
		f.search(node)
	}
	return f.visited[node].component
}

// search reports whether it met an edge that leads out of the node's component.
func (f *Finder[T]) search(node T) (leaves bool) {
	v := &visit[T]{order: len(f.visited), low: len(f.visited)}
	f.visited[node] = v
	mark := len(f.open)
	f.open = append(f.open, node)

	cyclic := false
	for _, next := range f.edges(node) {
		nextLeaves := f.visited[next] == nil && f.search(next)
		if w := f.visited[next]; w.component == nil {
			v.low, cyclic, leaves = min(v.low, w.low), true, leaves || nextLeaves
		} else {
			leaves = true
		}
	}

	if v.low == v.order {
		c := &Component[T]{Nodes: slices.Clone(f.open[mark:]), Cyclic: cyclic, Closed: !leaves}
		for _, member := range c.Nodes {
			f.visited[member].component = c
		}
		f.open = f.open[:mark]
	}
	return leaves
}
