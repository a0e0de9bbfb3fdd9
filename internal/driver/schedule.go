package driver

import (
	"context"
	"runtime"
	"slices"
	"sync"
)

// schedule settles every node, on all cores, each after its dependencies. Of
// the nodes that are ready, the one with the most work waiting on it goes first,
// so that no core idles through a long tail.
func (r *run) schedule(ctx context.Context) {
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
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(work)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := range work {
				r.settle(ctx, n)
				done <- n
			}
		})
	}
	for settled := 0; settled < len(nodes) && ctx.Err() == nil; {
		var offer chan *node
		var next *node
		if len(ready) > 0 {
			offer, next = work, slices.MaxFunc(ready, func(a, b *node) int { return urgency[a] - urgency[b] })
		}
		select {
		case offer <- next:
			ready = slices.DeleteFunc(ready, func(n *node) bool { return n == next })
			r.Progress.Set("checking types %d/%d  %s", settled, len(nodes), next.path)
		case n := <-done:
			settled++
			ready = append(ready, released(n, waiting)...)
		}
	}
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
