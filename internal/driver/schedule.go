package driver

import (
	"context"
	"runtime"
	"slices"
)

// schedule processes every node, on all cores, each after its dependencies. Of
// the nodes that are ready, the one with the most work waiting on it goes first,
// so that no core idles through a long tail.
//
// Neither an analyzer nor the type checker can be interrupted. So when ctx ends,
// schedule returns its error without waiting, and the nodes must not be read.
func (r *run) schedule(ctx context.Context) error {
	nodes := r.graph.nodes
	waiting, urgency := map[*node]int{}, map[*node]int{}
	var ready []*node
	for _, n := range slices.Backward(nodes) {
		for _, importer := range n.importers {
			urgency[n] = max(urgency[n], urgency[importer])
		}
		urgency[n] += n.weight()
		if waiting[n] = len(n.deps); waiting[n] == 0 {
			ready = append(ready, n)
		}
	}

	work, done := make(chan *node), make(chan *node, len(nodes))
	defer close(work)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for n := range work {
				r.process(ctx, n)
				done <- n
			}
		}()
	}

	for finished := 0; finished < len(nodes); {
		var offer chan *node
		var next *node
		if len(ready) > 0 {
			offer, next = work, slices.MaxFunc(ready, func(a, b *node) int { return urgency[a] - urgency[b] })
		}
		select {
		case offer <- next:
			ready = slices.DeleteFunc(ready, func(n *node) bool { return n == next })
			r.Progress.Set("checking types %d/%d  %s", finished, len(nodes), next.path)
		case n := <-done:
			finished++
			ready = append(ready, released(n, waiting)...)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return ctx.Err()
}

// released gives the importers that were waiting for n alone.
func released(n *node, waiting map[*node]int) []*node {
	var ready []*node
	for _, importer := range n.importers {
		if waiting[importer]--; waiting[importer] == 0 {
			ready = append(ready, importer)
		}
	}
	return ready
}

// weight guesses at the cost of a node without reading it.
func (n *node) weight() int {
	const allAnalyzers = 8 // against those that only make facts
	if n.root != nil {
		return allAnalyzers * len(n.GoFiles)
	}
	return len(n.GoFiles)
}
