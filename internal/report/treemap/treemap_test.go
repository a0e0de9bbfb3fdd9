package treemap_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/qualitygate/qualitygate/internal/report/treemap"
)

func TestTilesDivideTheAreaByWeight(t *testing.T) {
	const slack = 1e-6
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		area := treemap.Rect{X: 3, Y: 5, W: 10 + 990*random.Float64(), H: 10 + 990*random.Float64()}
		weights, total := make([]int, 1+random.IntN(40)), 0
		for i := range weights {
			weights[i] = 1 + random.IntN(1<<random.IntN(12))
			total += weights[i]
		}
		tiles := treemap.Layout(weights, area)
		for i, weight := range weights {
			tile := tiles[i]
			if want := area.W * area.H * float64(weight) / float64(total); math.Abs(overlap(tile, area)-want) > slack || math.Abs(tile.W*tile.H-want) > slack {
				t.Fatalf("weights %v in %v: tile %d is %v, want an area of %g inside", weights, area, i, tile, want)
			}
			if slices.ContainsFunc(tiles[:i], func(other treemap.Rect) bool { return overlap(tile, other) > slack }) {
				t.Fatalf("weights %v in %v: tile %d overlaps another", weights, area, i)
			}
		}
	}
}

func TestEqualWeightsMakeSquares(t *testing.T) {
	for _, tile := range treemap.Layout(slices.Repeat([]int{7}, 6), treemap.Rect{W: 30, H: 20}) {
		if tile.W != 10 || tile.H != 10 {
			t.Errorf("tile %v is not 10 by 10", tile)
		}
	}
}

func overlap(a, b treemap.Rect) float64 {
	return max(min(a.X+a.W, b.X+b.W)-max(a.X, b.X), 0) * max(min(a.Y+a.H, b.Y+b.H)-max(a.Y, b.Y), 0)
}
