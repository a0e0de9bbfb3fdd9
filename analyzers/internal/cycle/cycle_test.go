package cycle_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/qualitygate/qualitygate/analyzers/internal/cycle"
)

const size = 7

// reachable gives the nodes at the end of one or more edges.
func reachable(edges [size][]int, from int) (seen [size]bool) {
	for queue := slices.Clone(edges[from]); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n] = true
			queue = append(queue, edges[n]...)
		}
	}
	return seen
}

func byDefinition(edges [size][]int, node int) cycle.Component[int] {
	reach := reachable(edges, node)
	want := cycle.Component[int]{Cyclic: reach[node], Closed: true}
	for other := range size {
		if other == node || reach[other] && reachable(edges, other)[node] {
			want.Nodes = append(want.Nodes, other)
		} else if reach[other] {
			want.Closed = false
		}
	}
	return want
}

func TestComponentsOfRandomGraphsMeetTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var edges [size][]int
		for range random.IntN(2 * size) {
			from := random.IntN(size)
			edges[from] = append(edges[from], random.IntN(size))
		}

		finder := cycle.NewFinder(func(n int) []int { return edges[n] })
		for _, node := range random.Perm(size) {
			got, want := finder.Component(node), byDefinition(edges, node)
			if !slices.Equal(slices.Sorted(slices.Values(got.Nodes)), want.Nodes) || got.Cyclic != want.Cyclic || got.Closed != want.Closed {
				t.Fatalf("in %v, node %d has the component %+v, want %+v", edges, node, *got, want)
			}
		}
	}
}
